// For a plugin that runs hot code natively.
//
// The linker makes a *gate* of each RESUME and each backward jump. A gate counts down, and at zero hands the thread to
// the tier, which sets it counting again, leaves it open at zero, or removes it. The interpreter's state is whole at a
// gate and must be whole again when the tier gives the thread back.
#pragma once

#include "pycore/dispatch.h"
#include "pycore/watching.h"

namespace pycore {

class Tier {
public:
    static constexpr const char* profiler_interface = "tier-profiler";  // A tier may offer a Profiler.

    explicit Tier(Handler at_gate) : on_gate{at_gate} {}
    virtual ~Tier() = default;

    // See watching.h. It must run no Python code, and must ignore an object that it does not watch.
    virtual void on_change(Object& object, bool is_dying) = 0;

    const Handler on_gate;
};

// Gates that are linked from now on start at `countdown`. Null takes the tier away.
void set_tier(Thread& thread, Tier* tier, uint8_t countdown = UINT8_MAX);
// Has the linker make gates. The tier's plugin is loaded when the first of them reaches zero.
void expect_tier(Thread& thread);

void set_gate(Thread& thread, std::byte* pc, uint8_t countdown);  // Any instruction can be one.
bool is_open_gate(const std::byte* pc);                           // Its countdown is at zero.
void remove_gate(Thread& thread, std::byte* pc);
// What runs the instruction without stopping at its gate.
Handler handler_past_gate(Thread& thread, const std::byte* pc);

// By the number in its header, what runs one instruction in the form that it has now.
const Stepper* steppers(Thread& thread);
Flow step_after_miss(Machine& machine, Value& end);  // Never misses.

struct RunningForm {
    struct Instruction {
        std::byte* pc;
        uint16_t opcode;
    };
    struct Catcher {
        std::byte* pc;
        uint32_t depth;  // The temporary that receives the exception.
    };

    std::vector<Instruction> instructions;
    std::vector<Catcher> catchers;
};
RunningForm running_form(Thread& thread, const Code& code);  // The code must be linked.

bool is_replaced(Thread& thread, uint16_t opcode);  // By a later add_opcode().
bool has_form(Thread& thread, std::string_view name);

// While Thread::postpones_finalizers is set, freeing an object runs no Python code. What would have run some is kept
// alive, and Thread::tier_must_leave is set. This releases those objects, in the order in which they were kept.
void release_postponed(Thread& thread);

}  // namespace pycore
