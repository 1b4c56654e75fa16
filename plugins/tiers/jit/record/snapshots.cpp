// From the state to a snapshot at each exit, and back again at the start of a trace.
#include <algorithm>

#include "state.h"

namespace pycore::jit {
namespace {

using From = Snapshot::From;

bool is_same(const Snapshot::Entry& left, const Snapshot::Entry& right) {
    return left.from == right.from && left.fact == right.fact && left.may_point == right.may_point &&
           left.is_stored == right.is_stored;
}

template <class T>
size_t position_in(std::vector<T>& items, T item) {
    size_t position = std::ranges::find(items, item) - items.begin();
    if (position == items.size())
        items.push_back(item);
    return position;
}

}  // namespace

Snapshot::Entry unlisted(const Scope& scope, size_t index, bool is_real) {
    Snapshot::Entry entry{.index = static_cast<uint16_t>(index)};
    bool is_operand = index > scope.base && index < scope.index_of(0);
    if (scope.is_temporary(index) || (is_operand && !scope.has_continuation())) {
        entry.from = From::Nowhere;
        entry.may_point = !is_real && !is_operand;
    } else if (is_real) {
        entry.from = From::Frame;
        entry.is_owned = entry.is_stored = true;
        if (index == scope.base)
            entry.fact = Fact::exactly(Kind::Function);
    } else {
        entry.from = From::Constant;
        entry.fact.tag = Tag::Empty;
    }
    return entry;
}

Snapshot snapshot_at_entry(const Scope& scope, std::byte* pc) {
    Snapshot snapshot{.position = {.pc = pc, .scope = &scope}};
    const Code& code = *scope.code;
    size_t parameters = code.argument_count + code.keyword_only_count + code.has(TakesRest) + code.has(TakesKeywords);
    bool is_fresh = scope.bytecode->is_fresh_at(pc) && code.has(Optimized);
    for (size_t number = parameters; number < code.register_count; ++number) {
        Snapshot::Entry entry{
            .index = scope.index_of(number), .from = From::Frame, .is_owned = true, .is_stored = true};
        bool is_local = number < code.local_count;
        if (is_local && is_fresh && !(code.local_kind(number) & (CellLocal | FreeLocal)))
            entry.fact.tag = Tag::Empty;
        else if (is_local || !scope.bytecode->at(pc).may_hold(number))
            continue;
        snapshot.registers.push_back(entry);
    }
    return snapshot;
}

std::vector<Snapshot::Entry> State::expand(const Snapshot& snapshot) const {
    std::vector<Snapshot::Entry> entries(snapshot.position.scope->end());
    for (const Scope* each = snapshot.position.scope; each; each = each->caller) {
        for (size_t index = each->base; index < each->end(); ++index)
            entries[index] = unlisted(*each, index, each->depth < snapshot.position.real_frames);
    }
    for (const Snapshot::Entry& entry : snapshot.registers)
        entries[entry.index] = entry;
    return entries;
}

void State::restore(const Site& site, const std::bitset<256>& boxed) {
    const Snapshot& snapshot = *site.snapshot;
    position = snapshot.position;
    retries = site.retries;
    generation = site.generation;

    std::vector<Id> values;
    for (Location location : site.locations)
        values.push_back(lir_.append({.op = Op::Parameter, .offset = location}));
    for (const Snapshot::Object& object : snapshot.virtuals)
        add_virtual({.kind = object.kind, .shape = object.shape, .bit_count = object.bit_count});
    auto value_of = [&](const Snapshot::Entry& entry) -> Id {
        if (entry.from == From::Frame || entry.from == From::Nowhere)
            return 0;
        if (entry.from == From::Virtual)
            return virtuals_[entry.position].id;
        if (entry.from == From::Real)
            trace_.nodes[values[entry.position]].op = Op::FloatParameter;
        if (entry.fact.tag == Tag::Empty)
            return literal({});
        Id id = entry.from == From::Constant ? lir_.constant(static_cast<int64_t>(snapshot.constants[entry.position]))
                                             : values[entry.position];
        return entry.fact.tag == Tag::Unknown ? id : learn(id, entry.fact);
    };
    for (const Snapshot::Entry& entry : snapshot.fields) {
        VirtualObject& object = virtuals_[entry.index];
        if (object.shape)
            object.fields.push_back({value_of(entry), entry.is_owned});
        else
            (object.low ? object.high : object.low) = value_of(entry);
    }
    for (const Snapshot::Entry& entry : expand(snapshot)) {
        bool is_dead = entry.from == From::Nowhere;
        bool may_point = is_dead ? entry.may_point : !entry.is_stored;
        registers_.push_back({value_of(entry), entry.fact, entry.is_owned, entry.is_stored, is_dead, may_point});
    }
    for (size_t each = 0; each < values.size(); ++each) {
        if (boxed[each] && lir_.is_float(values[each]))
            box(values[each]);
    }
}

void State::describe(Snapshot& snapshot, Snapshot::Entry& entry, Id id, std::vector<Id>& values) {
    Node node = lir_[id];
    size_t position = 0;
    if (node.op == Op::Virtual) {
        entry.from = From::Virtual;
        position = virtual_object(id) - virtuals_.data();
    } else if (node.op == Op::Constant || node.op == Op::FloatConstant) {
        entry.from = From::Constant;
        position = position_in(snapshot.constants, node.op == Op::Constant ? node.bits : lir_[word(id)].bits);
    } else {
        entry.from = lir_.is_float(id) ? From::Real : From::Word;
        position = position_in(values, id);
    }
    is_too_large |= position > UINT8_MAX;
    entry.position = static_cast<uint8_t>(position);
}

std::shared_ptr<const Snapshot> State::snapshot() {
    assert(dropped_.empty() && !is_building_);
    if (snapshot_)
        return snapshot_;
    Snapshot made{.position = position};
    snapshot_values_.clear();
    for (size_t number = 0; number < virtuals_.size(); ++number) {
        const VirtualObject& object = virtuals_[number];
        made.virtuals.push_back({object.kind, object.bit_count, object.shape});
        auto add_field = [&](Id id, bool is_owned, Fact known) {
            Snapshot::Entry entry{.index = static_cast<uint16_t>(number), .is_owned = is_owned, .fact = known};
            describe(made, entry, id, snapshot_values_);
            made.fields.push_back(entry);
        };
        for (Held field : object.fields)
            add_field(field.value, field.is_owned, fact(field.value));
        for (Id part : {object.low, object.high}) {
            if (part)
                add_field(part, false, {});
        }
    }
    for (size_t depth = 0; depth <= scope().depth; ++depth) {
        const Scope& owner = scope_at(depth);
        for (size_t index = owner.base; index < owner.end(); ++index) {
            const Register& each = registers_[index];
            Snapshot::Entry entry{.index = static_cast<uint16_t>(index), .from = From::Nowhere};
            if (each.is_dead) {
                entry.may_point = each.may_point;
            } else {
                entry = {entry.index, 0, From::Frame, each.is_owned, each.is_stored, false, fact_at(index)};
                bool is_named = entry.fact.tag == Tag::Object && lir_.is_constant(each.value);
                if (!each.is_stored || is_named)
                    describe(made, entry, each.value, snapshot_values_);
            }
            if (!is_same(entry, unlisted(owner, index, depth < position.real_frames)))
                made.registers.push_back(entry);
        }
    }
    // A stored value that is at hand anyway goes on keeping its other holders alive.
    for (Snapshot::Entry& entry : made.registers) {
        Id value = registers_[entry.index].value;
        if (entry.from == From::Frame && std::ranges::find(snapshot_values_, value) != snapshot_values_.end())
            describe(made, entry, value, snapshot_values_);
    }
    made.registers.shrink_to_fit();
    return snapshot_ = std::make_shared<const Snapshot>(std::move(made));
}

void State::move_to(std::byte* pc) {
    position.pc = pc;
    position.has_arrived = false;
    changed();
}

Node State::with_exit(Node node, Reason reason) {
    auto site = std::make_unique<Site>();
    site->unit = &unit_;
    site->snapshot = snapshot();
    site->reason = reason;
    site->retries = position.has_arrived ? retries + 1 : 0;
    site->generation = generation + (generation < UINT8_MAX);
    node.bits = trace_.exits.size();
    trace_.exits.push_back({std::move(site), snapshot_values_});
    return node;
}

void State::guard(Condition condition, Id a, Id b, Reason reason) {
    std::optional<Node> check = lir_.check(condition, a, b);
    if (!check)
        return;
    // Those of a lookup or an exception follow a call, and are right only if that has changed nothing.
    if (options_.bail_out_period != 0 && position.has_arrived && reason != Reason::Lookup && reason != Reason::Raise)
        force_exits();
    lir_.remember(*check, lir_.append(with_exit(*check, reason)));
}

void State::force_exits() {
    Place countdown{lir_.address(&forced_exit_countdown_), 0, Region::Volatile};
    add_to(countdown, -1);
    lir_.append(with_exit(*lir_.check(Condition::Greater, lir_.load(countdown), lir_.constant(0)), Reason::Forced));
}

Id State::exactly(Op op, Id a, Id b) {
    Node node{.op = op, .a = a, .b = b};
    Id id = lir_.find(node);
    if (!id)
        lir_.remember(node, id = lir_.append(with_exit(node, Reason::Range)));
    return id;
}

}  // namespace pycore::jit
