// Registers, their counts, and the frames that hold them.
#include "state.h"

#include <algorithm>

namespace pycore::jit {

const Scope& State::scope_at(size_t depth) const {
    const Scope* found = position.scope;
    while (found->depth > depth)
        found = found->caller;
    return *found;
}

const Scope& State::scope_of(size_t index) const {
    const Scope* found = position.scope;
    while (found->base > index)
        found = found->caller;
    return *found;
}

Id State::frame_address(size_t depth) {
    if (!addresses_[depth]) {
        bool is_innermost = depth + 1 == position.real_frames;
        addresses_[depth] =
            lir_.load(is_innermost ? in_thread(&Thread::frame)
                                   : member(frame_address(depth + 1), &Frame::caller, Region::Volatile));
    }
    return addresses_[depth];
}

Place State::place_of(size_t index) {
    const Scope& owner = scope_of(index);
    return {frame_address(owner.depth), owner.offset_of(index), Region::Volatile};
}

Id State::load(size_t index) {
    Register& each = registers_[index];
    if (each.is_dead)
        return literal({});
    if (!each.value && (each.fact.tag == Tag::None || each.fact.tag == Tag::Empty))
        each.value = literal(each.fact.tag == Tag::None ? None : Value{});
    else if (!each.value)
        each.value = learn(lir_.load(place_of(index)), each.fact);
    return each.value;
}

Held State::take_at(size_t index) {
    Held held{load(index), registers_[index].is_owned};
    Register& each = registers_[index];
    each = {.is_dead = true, .may_point = each.is_stored ? fact(held.value).may_be_object() : each.may_point};
    changed();
    return held;
}

void State::set(size_t number, Held held) {
    size_t index = scope().index_of(number);
    if (registers_[index].value || (!registers_[index].is_dead && fact_at(index).may_be_object()))
        drop(take_at(index));
    Register& each = registers_[index];
    each = {.value = resolve(held.value), .is_owned = held.is_owned, .may_point = each.may_point && !each.is_stored};
    changed();
}

void State::forget(size_t number) {
    registers_[scope().index_of(number)] = {.is_owned = true, .is_stored = true};
    changed();
}

void State::kill(size_t number) {
    registers_[scope().index_of(number)] = {.is_dead = true, .may_point = false};
    changed();
}

bool State::is_counted(Id id) { return lir_[id].op != Op::Virtual && fact(id).may_be_object(); }

void State::count(Op op, Id id) { lir_.append({.op = op, .a = id, .offset = fact(id).tag == Tag::Unknown}); }

Id State::own(Held held) {
    bool was_building = std::exchange(is_building_, true);
    Id value = word(held.value);
    is_building_ = was_building;
    if (!held.is_owned && is_counted(value))
        count(Op::Retain, value);
    return value;
}

void State::drop(Held held) {
    held.value = resolve(held.value);
    // A borrowed reference may outlast an owned one that was dropped before it, and so decide when the object dies.
    if (lir_[held.value].op == Op::Virtual || ((held.is_owned || !dropped_.empty()) && is_counted(held.value)))
        dropped_.push_back(held);
}

bool State::needs_release(size_t number) {
    Id value = get(number);
    return lir_[value].op == Op::Virtual || (registers_[scope().index_of(number)].is_owned && is_counted(value));
}

bool State::is_in_local(Id id) const {
    auto locals = std::span{registers_}.subspan(scope().index_of(0), scope().code->local_count);
    return std::ranges::find(locals, id, &Register::value) != locals.end();
}

bool State::is_held(Id id, bool must_own) {
    bool is_found = false;
    each_holder([&](Id value, bool is_owned) { is_found |= value == id && (is_owned || !must_own); });
    return is_found;
}

// The death of a constant is postponed until the trace has been left.
bool State::is_kept_alive(Id id) {
    if (lir_.is_constant(id) || is_held(id, true))
        return true;
    Id container = resolve(knowledge(id).anchor);
    return container && (is_held(container, false) || is_kept_alive(container));
}

void State::take_counts(Counts how) {
    each_holder([&](Id value, bool& is_owned) {
        if (!is_owned && is_counted(value) && (how == Counts::Exact || !is_kept_alive(value))) {
            count(Op::Retain, value);
            is_owned = true;
            changed();
        }
    });
}

void State::release_dropped() {
    std::vector<Id> released;
    for (size_t next = 0; next < dropped_.size(); ++next) {
        Held held = dropped_[next];
        if (lir_[held.value].op == Op::Virtual) {
            auto later = dropped_.begin() + static_cast<ptrdiff_t>(next) + 1;
            if (is_held(held.value, false) || std::find_if(later, dropped_.end(), [&](Held each) {
                                                  return each.value == held.value;
                                              }) != dropped_.end())
                continue;
            std::vector<Held> fields = std::move(virtual_object(held.value)->fields);
            // Built-in objects release their members from the last.
            if (virtual_object(held.value)->kind != VirtualKind::Instance)
                std::ranges::reverse(fields);
            std::erase_if(virtuals_, [&](const VirtualObject& each) { return each.id == held.value; });
            dropped_.insert(later, fields.begin(), fields.end());
            continue;
        }
        bool has_count = held.is_owned && is_counted(held.value);
        // What is released before it could otherwise free it out of turn.
        if (!has_count && !released.empty() && is_counted(held.value) && !is_held(held.value, false) &&
            !is_kept_alive(held.value)) {
            count(Op::Retain, held.value);
            has_count = true;
        }
        auto pass_count = [&](Id value, bool& is_owned) {
            if (has_count && value == held.value && !is_owned)
                is_owned = std::exchange(has_count, false);
        };
        each_holder(pass_count);
        for (Held& later : std::span{dropped_}.subspan(next + 1))
            pass_count(later.value, later.is_owned);
        if (has_count)
            released.push_back(held.value);
    }
    if (!dropped_.empty())
        changed();
    dropped_.clear();
    if (!released.empty() || !options_.defers_counts)
        take_counts(options_.defers_counts ? Counts::Safe : Counts::Exact);
    for (Id value : released)
        count(Op::Release, value);
    needs_attention |= !released.empty();
}

void State::enter(const Scope& callee, Held function, Held first, Held second) {
    position.scope = &callee;
    position.known_globals &= (1 << callee.depth) - 1;
    position.known_builtins &= (1 << callee.depth) - 1;
    Id empty = literal({});
    for (Held extra : {function, first, second}) {
        bool is_used = registers_.size() == callee.base || callee.has_continuation();
        registers_.push_back(
            is_used ? Register{.value = extra.value ? resolve(extra.value) : empty, .is_owned = extra.is_owned}
                    : Register{.is_dead = true, .may_point = false});
    }
    registers_.resize(callee.index_of(callee.code->local_count), {.value = empty});
    registers_.resize(callee.end(), {.is_dead = true});
    changed();
}

void State::enter_suspended(const Scope& callee, Id frame, const std::byte* pc) {
    enter(callee, {});
    const Bytecode::Point& point = callee.bytecode->at(pc);
    registers_[callee.base] = {.fact = Fact::exactly(Kind::Function), .is_owned = true, .is_stored = true};
    for (size_t number = 0; number < callee.code->register_count; ++number)
        number < callee.code->local_count || point.may_hold(number) ? forget(number) : kill(number);
    addresses_[position.real_frames++] = frame;
    position.has_room = false;
}

void State::leave() {
    registers_.resize(scope().base);
    addresses_[scope().depth] = 0;
    position.real_frames = std::min(position.real_frames, scope().depth);
    position.scope = scope().caller;
    changed();
}

void State::push_frame(const Scope& callee) {
    Id caller = frame_address(callee.depth - 1);
    Id frame = lir_.load(in_thread(&Thread::stack_top));
    auto write = [&](auto which, Id value) { lir_.store(member(frame, which, Region::Volatile), value); };
    if (callee.has_continuation()) {
        write(&Continuation::resume, lir_.address(reinterpret_cast<void*>(callee.resume_function())));
        write(&Continuation::detail, lir_.constant(callee.detail));
        frame = lir_.with(Op::Add, frame, sizeof(Continuation));
    }
    lir_.store(member(caller, &Frame::pc, Region::Volatile), lir_.address(callee.call_pc));
    write(&Frame::caller, caller);
    write(&Frame::code, lir_.address(callee.code));
    write(&Frame::return_pc, lir_.address(callee.return_pc));
    write(&Frame::object, lir_.constant(0));
    // With on_return and in_generator.
    lir_.store({frame, offset_of(&Frame::return_register), Region::Volatile, 4},
               lir_.constant(callee.return_register | static_cast<int>(callee.on_return()) << 16));
    lir_.store(in_thread(&Thread::stack_top), lir_.with(Op::Add, frame, callee.code->frame_size));
    addresses_[callee.depth] = frame;
}

void State::push_frames() {
    int pushed = scope().depth + 1 - position.real_frames;
    if (pushed == 0)
        return;
    for (; position.real_frames <= scope().depth; ++position.real_frames)
        push_frame(scope_at(position.real_frames));
    lir_.store(member(frame_address(), &Frame::pc, Region::Volatile), lir_.address(position.pc));
    lir_.store(in_thread(&Thread::frame), frame_address());
    add_to(in_thread(&Thread::calls_left), -pushed);
    position.has_room = false;
    changed();
}

void State::store(size_t index) {
    Register& each = registers_[index];
    if (each.is_dead ? !each.may_point : each.is_stored)
        return;
    if (each.is_dead) {
        lir_.store(place_of(index), literal({}));
        each.may_point = false;
    } else {
        Id value = word(each.value);
        lir_.store(place_of(index), own({value, each.is_owned}));
        each.is_owned = each.is_stored = true;
        each.may_point = false;
    }
    changed();
}

void State::prepare(size_t first_index, size_t left_out) {
    for (size_t index = first_index; index < registers_.size(); ++index) {
        if (registers_[index].value && !registers_[index].is_stored && index != left_out)
            word(registers_[index].value);
    }
}

void State::store_registers(size_t first_index) {
    bool was_building = std::exchange(is_building_, true);
    for (size_t index = first_index; index < registers_.size(); ++index)
        store(index);
    is_building_ = was_building;
}

void State::settle() {
    prepare();
    push_frames();
    store_registers();
}

void State::forget_after_opaque_call() {
    auto weaken = [&](Fact& fact) {
        const Shape* shape = unit_.shapes[fact.shape];
        if (shape && (shape->owns_type || shape->storage != AttributeStorage::None))
            fact.shape = 0;
        if (fact.exact_kind == Kind::Module)
            fact.exact_kind = Kind::Count;
    };
    for (Register& each : registers_) {
        if (each.value && !lir_.is_constant(each.value))
            each.fact = fact(std::exchange(each.value, 0));
        weaken(each.fact);
    }
    for (Knowledge& each : knowledge_)
        weaken(each.fact);
    std::ranges::fill(addresses_, 0);
    lir_.forget_all();
    position.has_room = false;
    needs_attention = true;
    changed();
}

}  // namespace pycore::jit
