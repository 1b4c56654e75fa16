// Where paths meet. The code there has a few versions, each for one set of facts about the registers. The first turn of
// a loop finds out its types, so the next gets a version that need not check them and keeps its numbers unboxed.
#include <algorithm>

#include "../backend.h"
#include "state.h"

namespace pycore::jit {
namespace {

using From = Snapshot::From;

constexpr size_t most_versions = 6;   // Beside the one that knows nothing.
constexpr size_t eager_versions = 3;  // Up to here, one is added even if another would do.
constexpr size_t most_parameters = slot_count / 2;
constexpr size_t spare_registers = 4;  // Of each kind, left for the work of the trace.
constexpr int incompatible = INT32_MAX;

}  // namespace

bool State::is_read_later(size_t index) const {
    const std::byte* pc = position.pc;
    const Scope* owner = position.scope;
    for (; owner->base > index; owner = owner->caller)
        pc = owner->return_pc;
    return index < owner->index_of(0) || owner->bytecode->at(pc).is_read_later(index - owner->index_of(0));
}

// Leaves only numbers, of which a wide int must fit a word, newer than their frames, and only counted references in
// frames that have not been pushed.
void State::prepare_to_merge() {
    make_virtuals(true);
    // Two copies of a number that needs an object would become two objects.
    for (const Register& each : registers_) {
        bool is_raw = lir_.is_float(each.value) || virtual_object(each.value);
        if (is_raw && std::ranges::count(registers_, each.value, &Register::value) > 1)
            word(each.value);
    }
    size_t parameters = 0;
    for (size_t index = 0; index < registers_.size(); ++index) {
        Register& each = registers_[index];
        const Scope& owner = scope_of(index);
        bool is_pushed = owner.depth < position.real_frames;
        if (!each.is_dead && each.is_stored)
            continue;
        if (!each.is_dead && (fact(each.value).is_number() || virtual_object(each.value))) {
            ++parameters;
        } else if (is_pushed) {
            store(index);
        } else if (!each.is_dead && is_counted(each.value) && !keeps_constant(index)) {
            own({each.value, std::exchange(each.is_owned, true)});
            changed();
            ++parameters;
        }
    }
    if (parameters > most_parameters)
        settle();
}

// A callee is the same each time. A variable that starts as a constant seldom stays one.
bool State::keeps_constant(size_t index) {
    const Scope& owner = scope_of(index);
    return lir_.is_constant(registers_[index].value) && (index == owner.base || owner.is_temporary(index));
}

int State::loss_in_joining(const Site& version) {
    const Snapshot& snapshot = *version.snapshot;
    const Position& there = snapshot.position;
    if (there.real_frames != position.real_frames || (there.known_globals & ~position.known_globals) ||
        (there.known_builtins & ~position.known_builtins) || (there.has_room && !position.has_room))
        return incompatible;
    int loss = (there.known_globals != position.known_globals) + (there.has_room != position.has_room);
    for (const Snapshot::Entry& wanted : expand(snapshot)) {
        const Register& each = registers_[wanted.index];
        Fact known = each.is_dead ? Fact{Tag::Immediate} : fact_at(wanted.index);
        if (wanted.from == From::Nowhere ? known.may_be_object() : !known.implies(wanted.fact))
            return incompatible;
        if (wanted.from == From::Constant && wanted.fact.tag == Tag::Object &&
            (constant_value(each.value).bits() != snapshot.constants[wanted.position] ||
             each.is_owned > wanted.is_owned))
            return incompatible;
        const VirtualObject* wide = virtual_object(each.value);
        if (wanted.from == From::Virtual && (!wide || wide->kind != snapshot.virtuals[wanted.position].kind ||
                                             wide->bit_count > snapshot.virtuals[wanted.position].bit_count))
            return incompatible;
        bool must_box =
            wide ? wanted.from != From::Virtual : wanted.from == From::Frame && !each.is_stored && !each.is_dead;
        loss += !each.is_dead && (must_box || (known != wanted.fact && is_read_later(wanted.index)));
    }
    return loss;
}

Site& State::add_version(Reason reason) {
    Site& site = *unit_.sites.emplace_back(std::make_unique<Site>());
    Snapshot snapshot{.position = position};
    snapshot.position.has_arrived = true;
    size_t taken[2]{};
    Location slot = first_slot_location;
    for (size_t index = 0; index < registers_.size(); ++index) {
        const Register& each = registers_[index];
        const Scope& owner = scope_of(index);
        Snapshot::Entry entry = unlisted(owner, index, owner.depth < position.real_frames);
        if (each.is_dead && entry.from == From::Nowhere)
            continue;
        entry = {entry.index, 0, From::Frame, true, true, false, each.is_dead ? Fact{} : fact_at(index)};
        bool is_in_use = is_read_later(index);
        if (each.is_stored || each.is_dead) {
            if (!is_in_use)
                entry.fact = {entry.fact.may_be_object() ? Tag::Unknown : Tag::Immediate};
        } else if (entry.fact.tag == Tag::None || entry.fact.tag == Tag::Empty ||
                   (entry.fact.tag == Tag::Object && keeps_constant(index))) {
            entry = {entry.index,    static_cast<uint8_t>(snapshot.constants.size()),
                     From::Constant, each.is_owned,
                     false,          false,
                     entry.fact};
            if (entry.fact.tag == Tag::Empty && !owner.is_temporary(index))
                continue;
            snapshot.constants.push_back(entry.fact.tag == Tag::Object
                                             ? lir_[each.value].bits
                                             : (entry.fact.tag == Tag::None ? None : Value{}).bits());
        } else {
            bool is_real = entry.fact.tag == Tag::Float;
            std::span<const Location> choices = Backend::registers(is_real);
            bool gets_register = is_in_use && (&owner == position.scope || scope().is_generator()) &&
                                 taken[is_real] + spare_registers < choices.size();
            entry.from = is_real ? From::Real : From::Word;
            entry.is_stored = false;
            entry.position = static_cast<uint8_t>(site.locations.size());
            site.locations.push_back(gets_register ? choices[taken[is_real]++] : slot++);
            if (const VirtualObject* wide = virtual_object(each.value)) {
                auto number = static_cast<uint8_t>(snapshot.virtuals.size());
                snapshot.virtuals.push_back(
                    {wide->kind, static_cast<uint8_t>(wide->bit_count <= 32 ? 32 : 64), nullptr});
                snapshot.fields.push_back({.index = number, .position = entry.position, .from = From::Word});
                snapshot.fields.push_back({.index = number,
                                           .position = static_cast<uint8_t>(snapshot.constants.size()),
                                           .from = From::Constant});
                snapshot.constants.push_back(0);
                entry = {entry.index, number, From::Virtual, false, false, false, {}};
            }
        }
        snapshot.registers.push_back(entry);
    }
    is_too_large |= snapshot.constants.size() > UINT8_MAX || site.locations.size() > slot_count;
    site.unit = &unit_;
    site.snapshot = std::make_shared<const Snapshot>(std::move(snapshot));
    site.reason = reason;
    site.generation = reason == Reason::Loop ? 0 : generation;
    return site;
}

void State::jump_to(Site& version) {
    std::vector<Snapshot::Entry> entries = expand(*version.snapshot);
    std::vector<Id> arguments(version.locations.size());
    for (const Snapshot::Entry& wanted : entries) {
        Id value = registers_[wanted.index].value;
        if (lir_.is_float(value) && !registers_[wanted.index].is_stored && wanted.from != From::Real)
            word(value);
    }
    is_building_ = true;
    for (const Snapshot::Entry& wanted : entries) {
        if (wanted.from == From::Virtual)
            arguments[version.snapshot->fields[size_t{wanted.position} * 2].position] =
                virtual_object(take_at(wanted.index).value)->low;
    }
    for (const Snapshot::Entry& wanted : entries) {
        Register& each = registers_[wanted.index];
        if (virtual_object(each.value))
            word(each.value);
        if (wanted.from == From::Nowhere && !each.is_dead)
            take_at(wanted.index);
        if (wanted.from == From::Frame || (wanted.from == From::Nowhere && !wanted.may_point))
            store(wanted.index);
        else if (wanted.from == From::Real)
            arguments[wanted.position] = real(load(wanted.index));
        else if (wanted.from == From::Word)
            arguments[wanted.position] = own({load(wanted.index), each.is_owned});
        else if (wanted.from == From::Constant && wanted.is_owned)
            own({load(wanted.index), each.is_owned});
    }
    trace_.target = &version;
    lir_.append({.op = Op::Jump}, arguments);
}

Site* State::merge(Reason reason) {
    prepare_to_merge();
    std::vector<Site*>& versions = unit_.versions[{position.scope, position.pc}];
    auto best_version = [&] {
        std::pair<int, Site*> best{incompatible, nullptr};
        for (Site* version : versions) {
            if (int loss = loss_in_joining(*version); loss < best.first)
                best = {loss, version};
        }
        return best;
    };
    auto [loss, best] = best_version();
    bool is_full = versions.size() >= (options_.versions_loops ? most_versions : 0);
    if (!best && is_full) {
        settle();
        // From the frames alone, a trace can always go on.
        if (position.scope->depth != 0 || versions.size() > most_versions) {
            lir_.append({.op = Op::Dispatch, .a = lir_.address(position.pc)});
            return nullptr;
        }
        for (size_t number = 0; number < scope().code->register_count; ++number) {
            if (number < scope().code->local_count || scope().bytecode->at(position.pc).may_hold(number))
                forget(number);
        }
        position = {.pc = position.pc, .scope = position.scope};
        std::tie(loss, best) = best_version();
    }
    bool is_new = !best || (loss > 0 && !is_full && versions.size() < (reason == Reason::Loop ? eager_versions : 1));
    if (is_new)
        best = versions.emplace_back(&add_version(reason));
    jump_to(*best);
    return is_new ? best : nullptr;
}

}  // namespace pycore::jit
