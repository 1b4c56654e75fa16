// What each unit assumes of types, functions, code and namespaces, and its end when that changes.
// Nothing here holds a reference, so no object lives longer for having been compiled against.
#include <algorithm>

#include "jit.h"
#include "pycore/dict.h"

namespace pycore::jit {
namespace {

constexpr uint32_t most_changes = 4;  // Past that, an object or a name is left to the interpreter's caches.

}  // namespace

Jit::CodeRecord& Jit::record_of(Code& code) {
    watch(code);
    return codes_[&code];
}

const Bytecode* Jit::bytecode_for(Thread& thread, Unit& unit, Code& code) {
    std::shared_ptr<const Bytecode>& bytecode = record_of(code).bytecode;
    if (!bytecode)
        bytecode = std::make_shared<const Bytecode>(thread, code);
    if (std::ranges::find(unit.bytecodes, bytecode) == unit.bytecodes.end())
        unit.bytecodes.push_back(bytecode);
    depend_on(unit, code);
    return bytecode.get();
}

void Jit::depend_on(Unit& unit, Object& object) {
    watch(object);
    if (unit.watched.insert(&object).second)
        watches_[&object].units.push_back(&unit);
}

bool Jit::is_settled(const Object& object) const {
    auto found = watches_.find(&object);
    return found == watches_.end() || found->second.changes < most_changes;
}

Owned* Jit::depend_on_name(Unit& unit, Dict& dict, const Str& name) {
    depend_on(unit, dict);
    DictEntry* entry = dict.find_name(name);
    Owned* place = entry ? &entry->value : nullptr;
    std::vector<NameUse>& uses = watches_[&dict].names;
    if (std::ranges::none_of(uses, [&](const NameUse& use) { return use.name == &name && use.unit == &unit; }))
        uses.push_back({&name, place, &unit});
    return place;
}

const Jit::NameHistory* Jit::history_of(const Dict& dict, const Str& name) const {
    auto watch = watches_.find(&dict);
    if (watch == watches_.end())
        return nullptr;
    auto found = watch->second.histories.find(name.hash());
    return found == watch->second.histories.end() ? nullptr : &found->second;
}

bool Jit::is_settled(const Dict& dict, const Str& name) const {
    const NameHistory* history = history_of(dict, name);
    return !history || history->moves < 2 * most_changes;
}

bool Jit::is_constant(const Dict& dict, const Str& name) const {
    const NameHistory* history = history_of(dict, name);
    return !history || !history->is_variable;
}

void Jit::note_variable(const Dict& dict, const Str& name) {
    watches_[&dict].histories[name.hash()].is_variable = true;
}

void Jit::on_change(Object& object, bool is_dying) {
    if (auto found = watches_.find(&object); found != watches_.end()) {
        Watch& watch = found->second;
        std::vector<Unit*> affected;
        if (is_dying || object.kind != Kind::Dict) {
            affected = watch.units;
            watch.changes += !affected.empty();
        }
        for (const NameUse& use : watch.names) {
            const DictEntry* entry = is_dying ? nullptr : static_cast<Dict&>(object).find_name(*use.name);
            if (is_dying || (entry ? &entry->value : nullptr) == use.place)
                continue;
            affected.push_back(use.unit);
            // Growth moves every name, but only now and then.
            uint8_t& moves = watch.histories[use.name->hash()].moves;
            moves += moves < UINT8_MAX && affected.size() == 1;
        }
        for (Unit* unit : affected)
            invalidate(*unit);
        if (is_dying)
            watches_.erase(&object);
    }
    if (is_dying && object.kind == Kind::Code)
        forget_code(static_cast<Code&>(object));
}

void Jit::forget_code(Code& code) {
    if (auto found = codes_.find(&code); found != codes_.end()) {
        for (const std::byte* pc : found->second.entry_points)
            entry_points_.erase(pc);
        codes_.erase(found);
    }
}

// Code of the unit that is running leaves at the end of its instruction.
void Jit::invalidate(Unit& unit) {
    if (!unit.is_valid())
        return;
    unit.calls_out |= UnitStatus::invalid_bit;
    Thread::current().tier_must_leave = true;
    for (const std::byte* pc : unit.entries) {
        entry_points_[pc] = {};
        if (DispatchTable::Entry& entry = table_->entry_for(pc); entry.key == DispatchTable::key_of(pc))
            entry = {};
    }
    for (const Object* object : unit.watched) {
        Watch& watch = watches_[object];
        std::erase(watch.units, &unit);
        std::erase_if(watch.names, [&](const NameUse& use) { return use.unit == &unit; });
    }
    CodeRecord& record = codes_[unit.code];
    ++record.invalidations;
    ++statistics.invalidations;
    retired_.push_back(std::move(record.unit));
}

void Jit::invalidate_all() {
    for (auto& [code, record] : codes_) {
        if (record.unit)
            invalidate(*record.unit);
    }
}

void Jit::reclaim() {
    std::erase_if(retired_, [&](const std::unique_ptr<Unit>& unit) {
        if (unit->is_busy())
            return false;
        for (std::span<std::byte> piece : unit->traces)
            memory_->free(piece);
        return true;
    });
}

}  // namespace pycore::jit
