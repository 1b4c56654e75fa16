#include "jit.h"

#include <algorithm>

#include "record/recorder.h"

namespace pycore::jit {
namespace {

constexpr uint32_t most_invalidations = 12;  // Each doubles the wait for the next compilation.
constexpr size_t most_registers = 2000;
constexpr size_t most_traces_in_unit = 1000;
constexpr int most_traces_in_a_row = 4;

PYCORE_HANDLER ChainEnd enter_from_gate(Thread& thread, Frame*, std::byte* pc) {
    Jit& jit = thread.state<Jit>();
    pc = jit.run(thread, pc);
    if (!pc)
        return jit.end;
    [[clang::musttail]] return handler_past_gate(thread, pc)(thread, thread.frame, pc);
}

uint8_t gate_countdown(const Options& options) { return std::clamp<uint32_t>(options.threshold, 1, UINT8_MAX); }

}  // namespace

Jit::Jit() : Tier{enter_from_gate} {}

Jit::~Jit() {
    if (main_thread_)
        set_tier(Thread::current(), nullptr);
    std::free(table_);
}

bool Jit::start(Thread& thread, const Options& chosen) {
    options = chosen;
    forced_exit_countdown = options.bail_out_period;
    // Its pages are not touched until they are used.
    table_ = static_cast<DispatchTable*>(std::calloc(1, sizeof(DispatchTable)));
    if (!table_ || !backend_.emplace(thread, memory_.emplace(options.memory_limit), *table_, handle_exit).is_ready())
        return false;
    main_thread_ = &thread;
    set_tier(thread, this, gate_countdown(options));
    return true;
}

std::byte* Jit::handle_exit(Thread& thread, Site& site, const uint64_t* locations) {
    Jit& jit = thread.state<Jit>();
    catch_up(thread, site, locations, jit.boxed_);
    jit.last_exit_ = &site;
    return site.snapshot->position.pc;
}

// Gives whether native code may run.
bool Jit::attend(Thread& thread) {
    release_postponed(thread);
    __atomic_store_n(&thread.tier_must_leave, false, __ATOMIC_SEQ_CST);
    if (!is_diverted(thread))
        return true;
    thread.tier_must_leave = true;
    return false;
}

std::byte* Jit::run(Thread& thread, std::byte* pc) {
    for (bool is_gate = true;; is_gate = false) {
        if (thread.tier_must_leave && !attend(thread)) [[unlikely]]
            return pc;
        DispatchTable::Entry& entry = table_->entry_for(pc);
        if (entry.key != DispatchTable::key_of(pc)) [[unlikely]] {
            Site* site = is_gate || is_worth_a_look(pc) ? count_entry(thread, pc, is_gate) : nullptr;
            if (!site || !site->code)
                return site ? compile_from(thread, *site) : pc;
            entry = {DispatchTable::key_of(pc), site->code};
        }
        thread.postpones_finalizers = true;
        pc = backend_->run(thread, entry.code);
        thread.postpones_finalizers = false;
        if (last_exit_) [[unlikely]]
            return after_exit(thread, *std::exchange(last_exit_, nullptr));
        if (!pc) {
            if (thread.tier_must_leave) [[unlikely]] {
                ChainEnd kept = end;
                attend(thread);
                end = kept;
            }
            return nullptr;
        }
    }
}

// For native code that has come to an instruction that is not in the table.
bool Jit::is_worth_a_look(const std::byte* pc) {
    uint8_t& misses = misses_[reinterpret_cast<uintptr_t>(pc) / InstructionLayout::alignment % std::size(misses_)];
    if (!is_open_gate(pc) && ++misses < gate_countdown(options))
        return false;
    misses = 0;
    return true;
}

// The more has been compiled, the more thinly the program's time is spread.
Heat::Scale Jit::scale_for_entries(uint32_t invalidations) const {
    uint32_t spread = options.threshold <= 1 ? 0 : trace_count_ / 40;
    return {options.threshold, 1000, 32, (1 + spread) << invalidations};
}

// Leaving native code costs a few hundredths of a trace, so an exit cannot wait as long.
Heat::Scale Jit::scale_for_exits() const {
    return {options.threshold / 16, 4000, 12, options.threshold <= 1 ? 1 : 1 + trace_count_ / 200};
}

// Gives the site if it has code, or should get some now.
Site* Jit::count_entry(Thread& thread, std::byte* pc, bool is_gate) {
    auto [found, is_new] = entry_points_.try_emplace(pc);
    EntryPoint& entry = found->second;
    if (entry.site && entry.site->code)
        return entry.site;
    Code& code = *thread.frame->code;
    CodeRecord& record = record_of(code);
    if (is_new)
        record.entry_points.push_back(pc);
    if (record.invalidations > most_invalidations || code.register_count > most_registers) {
        remove_gate(thread, pc);
        return nullptr;
    }
    if (is_gate)
        set_gate(thread, pc, gate_countdown(options));
    if (!entry.heat.add(gate_countdown(options), scale_for_entries(record.invalidations)) ||
        (entry.site && entry.site->is_closed))
        return nullptr;

    if (!record.unit) {
        record.unit = std::make_unique<Unit>();
        record.unit->code = &code;
    }
    Unit& unit = *record.unit;
    if (!entry.site) {
        const Scope* root = unit.scope_for({.code = &code, .bytecode = bytecode_for(thread, unit, code)});
        entry.site = unit.sites.emplace_back(std::make_unique<Site>()).get();
        entry.site->unit = &unit;
        entry.site->snapshot = std::make_shared<const Snapshot>(snapshot_at_entry(*root, pc));
        unit.entries.push_back(pc);
    }
    return entry.site;
}

std::byte* Jit::after_exit(Thread& thread, Site& site) {
    std::byte* pc = site.snapshot->position.pc;
    Reason reason = site.reason;
    ++statistics.bail_outs[static_cast<size_t>(reason)];
    if (reason == Reason::Forced)
        forced_exit_countdown = options.bail_out_period;
    if (reason < Reason::Attention && !thread.tier_must_leave) {
        bool is_due = site.heat.add(1, scale_for_exits()) && !site.is_closed && !site.code && site.unit->is_valid() &&
                      site.unit->traces.size() < most_traces_in_unit;
        return is_due ? compile_from(thread, site) : pc;
    }
    thread.frame->pc = site.finished_pc ? site.finished_pc : pc;
    attend(thread);
    if (reason != Reason::Raise)
        return pc;
    end = ChainEnd::Raised;
    return nullptr;
}

// Recording runs the program, so this gives where that has got to, as run() does.
std::byte* Jit::compile_from(Thread& thread, Site& first) {
    Unit& unit = *first.unit;
    std::bitset<256> boxed = std::exchange(boxed_, {});
    std::byte* pc = first.snapshot->position.pc;
    ++unit.calls_out;
    reclaim();
    Site* site = &first;
    for (int count = 0; site && count < most_traces_in_a_row && !is_diverted(thread); ++count) {
        site->is_closed = true;
        auto recorder = std::make_unique<Recorder>(*this, thread, *site);
        Recorder::Outcome outcome = recorder->record(std::exchange(boxed, {}));
        pc = outcome.pc;
        bool is_installed = unit.is_valid() && outcome.is_usable && install(thread, recorder->trace(), *site);
        statistics.failures += !is_installed;
        site = is_installed && pc ? outcome.new_version : nullptr;
    }
    --unit.calls_out;
    return pc;
}

bool Jit::install(Thread& thread, Trace& trace, Site& site) {
    std::optional<Backend::Assembled> assembled = backend_->assemble(trace, site);
    if (!assembled)
        return false;
    if (assembled->memory.empty()) {
        invalidate_all();
        return false;
    }
    Unit& unit = *site.unit;
    unit.traces.push_back(assembled->memory);
    ++trace_count_;
    ++statistics.traces[static_cast<size_t>(site.reason)];
    describe(trace, site, assembled->instructions);
    for (TraceExit& exit : trace.exits) {
        if (!exit.site->jumps.empty())
            unit.sites.push_back(std::move(exit.site));
    }
    site.code = assembled->instructions.data();
    site.jumps = {};
    if (site.reason == Reason::Entry)
        set_gate(thread, site.snapshot->position.pc, 0);
    return true;
}

}  // namespace pycore::jit
