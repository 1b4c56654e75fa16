// One interpreter's JIT: decides what is hot, runs native code, and discards it when what it assumed changes.
#pragma once

#include <unordered_map>

#include "backend.h"
#include "options.h"

namespace pycore::jit {

struct Statistics {
    uint64_t traces[static_cast<size_t>(Reason::Count)]{};  // By the reason for the site that they start from.
    uint64_t bail_outs[static_cast<size_t>(Reason::Count)]{};
    uint64_t instructions = 0;
    uint64_t stepped_instructions = 0;  // Left to the interpreter's own bodies.
    uint64_t invalidations = 0;
    uint64_t failures = 0;
};

class Jit final : public Tier {
public:
    Jit();
    ~Jit() override;

    // False if the system gives no executable memory.
    bool start(Thread& thread, const Options& chosen);
    // Runs from a gate. Gives the instruction for the interpreter to go on at, or null after setting `end`.
    std::byte* run(Thread& thread, std::byte* pc);
    void on_change(Object& object, bool is_dying) override;
    std::string report() const;

    // For the recorder (dependencies.cpp).
    const Bytecode* bytecode_for(Thread& thread, Unit& unit, Code& code);
    void depend_on(Unit& unit, Object& object);
    bool is_settled(const Object& object) const;  // It has not kept changing.
    // Where a name is, or null if it is absent. The unit lasts only as long as that holds.
    Owned* depend_on_name(Unit& unit, Dict& dict, const Str& name);
    bool is_settled(const Dict& dict, const Str& name) const;
    bool is_constant(const Dict& dict, const Str& name) const;
    void note_variable(const Dict& dict, const Str& name);
    void invalidate(Unit& unit);

    Options options{};
    Statistics statistics;
    ChainEnd end{};
    int64_t forced_exit_countdown = 0;

private:
    struct EntryPoint {
        Heat heat;
        Site* site = nullptr;
    };
    struct CodeRecord {
        std::shared_ptr<const Bytecode> bytecode;
        std::unique_ptr<Unit> unit;
        std::vector<std::byte*> entry_points;
        uint32_t invalidations = 0;
    };
    struct NameUse {
        const Str* name;
        const Owned* place;
        Unit* unit;
    };
    struct NameHistory {
        uint8_t moves = 0;
        bool is_variable = false;
    };
    struct Watch {
        std::vector<Unit*> units;
        std::vector<NameUse> names;
        std::unordered_map<Hash, NameHistory> histories;  // A collision only costs speed.
        uint32_t changes = 0;
    };

    static std::byte* handle_exit(Thread& thread, Site& site, const uint64_t* locations);
    bool attend(Thread& thread);
    bool is_worth_a_look(const std::byte* pc);
    Heat::Scale scale_for_entries(uint32_t invalidations) const;
    Heat::Scale scale_for_exits() const;
    Site* count_entry(Thread& thread, std::byte* pc, bool is_gate);
    std::byte* after_exit(Thread& thread, Site& site);
    std::byte* compile_from(Thread& thread, Site& first);
    bool install(Thread& thread, Trace& trace, Site& site);
    void describe(const Trace& trace, const Site& site, std::span<const std::byte> instructions) const;

    CodeRecord& record_of(Code& code);
    const NameHistory* history_of(const Dict& dict, const Str& name) const;
    void forget_code(Code& code);
    void invalidate_all();
    void reclaim();

    Thread* main_thread_ = nullptr;
    DispatchTable* table_ = nullptr;
    std::optional<CodeMemory> memory_;
    std::optional<Backend> backend_;
    Site* last_exit_ = nullptr;
    uint32_t trace_count_ = 0;
    uint8_t misses_[1024]{};  // Of the dispatch table, by instruction. Some share a count.
    std::bitset<256> boxed_;
    std::unordered_map<const std::byte*, EntryPoint> entry_points_;
    std::unordered_map<const Code*, CodeRecord> codes_;
    std::unordered_map<const Object*, Watch> watches_;
    std::vector<std::unique_ptr<Unit>> retired_;
};

}  // namespace pycore::jit
