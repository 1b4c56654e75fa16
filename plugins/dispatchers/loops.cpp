#define PYCORE_ENTRIES StepOnly
#include "loops.h"

#include <array>
#include <unordered_map>

// A switch needs every body in sight.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "../opcodes/handlers/arithmetic.cpp"
#include "../opcodes/handlers/attributes.cpp"
#include "../opcodes/handlers/builders.cpp"
#include "../opcodes/handlers/calls.cpp"
#include "../opcodes/handlers/comparisons.cpp"
#include "../opcodes/handlers/control.cpp"
#include "../opcodes/handlers/items.cpp"
#include "../opcodes/handlers/keyword_calls.cpp"
#include "../opcodes/handlers/loops.cpp"
#include "../opcodes/handlers/variables.cpp"
// NOLINTEND(bugprone-suspicious-include)

namespace pycore::dispatchers {
namespace {

using namespace handlers;

constexpr size_t case_count = 384;
constexpr uint16_t foreign_case = case_count;  // For what other plugins declare.

// The declaration that each case of the switch runs. The last few are null.
constexpr auto cases = [] {
    std::array<const Opcode*, case_count> declarations{};
    size_t count = 0;
    for (const Family* family :
         {&control_family, &variable_family, &arithmetic_family, &comparison_family, &attribute_family, &item_family,
          &builder_family, &loop_family, &call_family, &keyword_call_family}) {
        for (const Opcode& opcode : family->opcodes)
            declarations[count++] = &opcode;
        for (const Forms& group : family->forms) {
            for (const Opcode& form : group.forms)
                declarations[count++] = &form;
        }
    }
    return declarations;
}();

constexpr size_t case_named(std::string_view name) {
    size_t number = 0;
    while (cases[number]->name.view() != name)
        ++number;
    return number;
}

// Its result is a bool, or usually is, so a conditional jump is likely to follow.
constexpr bool is_test(size_t number) { return number >= case_named("COMPARE") && number < case_named("LOAD_ATTR"); }

Flow always_miss(Machine&, Value&) { return Flow::Miss; }

// By the number in an instruction's header. Filled in on first use, when every plugin has added its opcodes.
struct Tables {
    void fill(Thread& thread) {
        std::unordered_map<std::string_view, uint16_t> bundled;
        for (size_t number = 0; cases[number]; ++number)
            bundled.emplace(cases[number]->name.view(), number);
        size_t number = 0;
        for (const Opcode* declared : running_opcodes(thread)) {
            auto found = declared && !declared->step ? bundled.find(declared->name.view()) : bundled.end();
            bool is_bundled = found != bundled.end();
            case_of[number] = is_bundled ? found->second : foreign_case;
            steps[number++] = is_bundled ? cases[found->second]->step : declared ? declared->step : always_miss;
        }
    }

    Stepper steps[Thread::max_opcodes]{};
    uint16_t case_of[Thread::max_opcodes]{};
    bool predicts = false;
};

struct ByCall {
    PYCORE_INLINE static Flow run(const Tables& tables, uint16_t number, Machine& machine, Value& end) {
        return tables.steps[number](machine, end);
    }
};

struct BySwitch {
    template <size_t Number>
    PYCORE_INLINE static Flow run_case(Machine& machine, Value& end) {
        constexpr Stepper step = cases[Number] ? cases[Number]->step : always_miss;
#if __has_feature(address_sanitizer)
        // With every body inlined, instrumenting this one function takes many minutes.
        volatile Stepper opaque = step;
        return opaque(machine, end);
#else
        return step(machine, end);
#endif
    }

    PYCORE_INLINE static Flow run(const Tables& tables, uint16_t number, Machine& machine, Value& end) {
        constexpr size_t likely_jump = case_named("JUMP_IF_FALSE_BOOL");
        constexpr size_t plain_jump = case_named("JUMP_IF_FALSE");
        Flow flow = Flow::Miss;
        switch (tables.case_of[number]) {
#define CASE(n)                             \
    case (n):                               \
        flow = run_case<(n)>(machine, end); \
        if constexpr (!is_test(n))          \
            return flow;                    \
        break;
#define CASES_4(n) CASE(n) CASE((n) + 1) CASE((n) + 2) CASE((n) + 3)
#define CASES_16(n) CASES_4(n) CASES_4((n) + 4) CASES_4((n) + 8) CASES_4((n) + 12)
#define CASES_64(n) CASES_16(n) CASES_16((n) + 16) CASES_16((n) + 32) CASES_16((n) + 48)
            CASES_64(0) CASES_64(64) CASES_64(128) CASES_64(192) CASES_64(256) CASES_64(320) default : {
                // A copy, so that the loop's own machine can stay in registers.
                Machine foreign = machine;
                Value foreign_end;
                flow = tables.steps[number](foreign, foreign_end);
                machine.frame = foreign.frame;
                machine.pc = foreign.pc;
                end = foreign_end;
                return flow;
            }
        }
        if (flow != Flow::Next || !tables.predicts || is_diverted(machine.thread))
            return flow;
        uint16_t next = tables.case_of[machine.header().opcode];
        if (next == likely_jump)
            return run_case<likely_jump>(machine, end);
        return next == plain_jump ? run_case<plain_jump>(machine, end) : flow;
    }
};

template <class Method>
ChainEnd run(Thread& thread) {
    Tables& tables = thread.state<Tables>();
    if (!tables.steps[0]) [[unlikely]]
        tables.fill(thread);
    Machine machine{thread, thread.frame, thread.frame->pc};
    for (;;) {
        uint16_t number = machine.header().opcode;
        if (is_diverted(thread)) [[unlikely]] {
            Result<uint16_t> attended = attend(thread, *machine.frame, machine.pc);
            if (attended.failed())
                return ChainEnd::Raised;
            number = attended.value();
            machine.pc = machine.frame->pc;
        }
        Value end;
        Flow flow = Flow::Miss;
        while ((flow = Method::run(tables, number, machine, end)) == Flow::Miss) [[unlikely]] {
            uint16_t opcode = count_miss(thread, *machine.frame, machine.pc);
            if (opcode == std::exchange(number, opcode))
                return execution::handle_malformed(thread, machine.frame, machine.pc);
        }
        if (flow == Flow::End) [[unlikely]]
            return static_cast<ChainEnd>(end.bits());
    }
}

}  // namespace

void use_call_loop(Thread& thread) { set_dispatch_loop(thread, run<ByCall>); }

void use_switch_loop(Thread& thread, bool predicts) {
    thread.state<Tables>().predicts = predicts;
    set_dispatch_loop(thread, run<BySwitch>);
}

}  // namespace pycore::dispatchers
