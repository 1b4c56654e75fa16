// Declaring opcodes. A body is a plain function that knows nothing of dispatch; its parameter types (operands.h)
// give the instruction's layout, from which the handler, the verifier and the disassembler all follow.
//
//   Step load_attr(Thread& thread, Value object, Name name, AttrCache&) { return resolve_attr(thread, object, name); }
//   constexpr auto op_load_attr = opcode<load_attr>("LOAD_ATTR", "object, name", "Reads an attribute.");
//
// A *form* is a faster body for some cases of an opcode, with the same layout. An instruction that has run eight times
// is rewritten to the first form that applies. When a form misses, the opcode's own body runs in its place.
// A *fusion* runs two instructions in one dispatch. The second stays where it is, so jumps and tracers still find it.
#pragma once

#include "pycore/opcode_set.h"
#include "pycore/operands.h"

// With no callee-saved registers, a handler that calls out has nothing to save. AddressSanitizer cannot compile it.
#if __has_feature(address_sanitizer)
#define PYCORE_HANDLER
#else
#define PYCORE_HANDLER [[clang::preserve_none]]
#endif

namespace pycore {

// How a chain of handlers ends: with the value of StepKind::Leave, or one of two marks that are not values.
enum class ChainEnd : uint64_t { Raised = 0x104, Reraised = 0x204 };

PYCORE_HANDLER ChainEnd handle_miss(Thread& thread, Frame* frame, std::byte* pc);
using Handler = decltype(&handle_miss);

PYCORE_INLINE Handler handler_at(const Thread& thread, const std::byte* pc) {
    return reinterpret_cast<Handler>(thread.handlers[reinterpret_cast<const InstructionHeader*>(pc)->opcode]);
}

// A name that can be put together at compile time.
struct Label {
    constexpr Label() = default;
    constexpr Label(const char* first, const char* second = "", const char* third = "") {
        for (const char* part : {first, second, third}) {
            while (*part)
                text[length++] = *part++;
        }
    }
    constexpr std::string_view view() const { return {text, length}; }

    char text[31]{};
    uint8_t length = 0;
};

struct InstructionLayout {
    static constexpr size_t max_operands = 8;
    static constexpr size_t alignment = 8;
    static constexpr size_t align(size_t size, size_t unit = alignment) { return (size + unit - 1) & ~(unit - 1); }

    // Of an instruction whose list, if it has one, is that long.
    constexpr size_t size(size_t list_length) const { return align(list_offset + list_length * sizeof(uint32_t)); }
    friend bool operator==(const InstructionLayout&, const InstructionLayout&) = default;

    OperandKind kinds[max_operands]{};
    uint8_t offsets[max_operands]{};
    uint8_t count = 0;
    uint8_t list_offset = 0;
};

enum OpcodeTrait : uint8_t {
    EndsFlow = 1,    // Never goes on to the next instruction.
    IsMarker = 2,    // Does nothing, so the linker leaves it out where it can.
    StartsBody = 4,  // Tracers see a call here.
    Returns = 8,     // Tracers see a return here, of its first source or constant.
    IsCall = 16,     // Interrupts are served after it.
    // These say what its outputs hold, which decides where a debugger may jump to.
    Copies = 32,
    GivesIterator = 64,
    StartsHandling = 128,
};

enum class Flow : uint8_t { Next, Elsewhere, Miss, End };
// Runs one instruction, for a loop that does its own dispatch. On Flow::End, `end` holds the bits of a ChainEnd.
using Stepper = Flow (*)(Machine&, Value& end);

// A declaration yields a handler and a step. A plugin that does its own dispatch can leave the handlers out.
#ifndef PYCORE_ENTRIES
#define PYCORE_ENTRIES Both
#endif
enum class Entries : uint8_t { Both, StepOnly };
constexpr Entries compiled_entries = Entries::PYCORE_ENTRIES;

struct Opcode {
    Label name;
    Handler handler = nullptr;
    Stepper step = nullptr;
    InstructionLayout layout;
    uint8_t traits = 0;
    bool (*applies)(const Machine&) = nullptr;  // Of a form. It also fills the cache.
    const char* operand_names = nullptr;
    const char* doc = nullptr;
};

// Carries the body in its type, for fusions and for other dispatch loops.
template <auto Body>
struct Declared : Opcode {};

struct Fusion {
    Label first;
    Label second;  // Follows the first, or is its target if the first is a plain jump.
    Handler handler = nullptr;
    bool forwards = false;  // The second's first source must be the first's result, consumed.
};

namespace execution {

template <bool HasResult, class... P>
struct Plan {
    struct Places {
        InstructionLayout layout;
        OperandPlace of[sizeof...(P) + 1]{};
        uint8_t target_offset = 0;
    };

    static consteval Places lay_out() {
        Places places;
        InstructionLayout& layout = places.layout;
        size_t end = sizeof(InstructionHeader);
        auto add = [&](OperandKind kind, size_t size, size_t alignment) {
            end = InstructionLayout::align(end, alignment) + size;
            layout.kinds[layout.count] = kind;
            return layout.offsets[layout.count++] = end - size;
        };
        if (HasResult)
            add(OperandKind::Result, sizeof(uint16_t), alignof(uint16_t));
        const OperandKind kinds[] = {Operand<P>::kind..., OperandKind::Context};
        const size_t sizes[] = {Operand<P>::size..., 0};
        const size_t alignments[] = {Operand<P>::alignment..., 1};
        for (size_t position = 0, sources = 0; position < sizeof...(P); ++position) {
            if (kinds[position] == OperandKind::Context)
                continue;
            places.of[position].offset = add(kinds[position], sizes[position], alignments[position]);
            if (kinds[position] == OperandKind::Source)
                places.of[position].consumed_bit = 1 << sources++;
            if (kinds[position] == OperandKind::Target)
                places.target_offset = places.of[position].offset;
        }
        layout.list_offset = InstructionLayout::align(end, sizeof(uint32_t));
        for (OperandPlace& place : places.of) {
            place.list_offset = layout.list_offset;
            place.size = layout.size(0);
        }
        return places;
    }
    static constexpr Places places = lay_out();
};

template <class Body, class Positions = void>
struct Executor;

template <class R, class... P>
struct Executor<R (*)(P...)> : Executor<R (*)(P...), std::index_sequence_for<P...>> {};

template <class R, class... P, size_t... Position>
struct Executor<R (*)(P...), std::index_sequence<Position...>> {
    static constexpr bool has_result = std::is_same_v<R, Step>;
    static constexpr auto places = Plan<has_result, P...>::places;
    static constexpr size_t result_offset = sizeof(InstructionHeader);
    // Only a body that has the thread can raise or run Python code.
    static constexpr bool uses_thread = (std::is_same_v<P, Thread&> || ...);

    static bool accepts(const Machine& machine) {
        return (... &&
                (Operand<P>{machine, places.of[Position]}.suits() && Operand<P>{machine, places.of[Position]}.fits()));
    }

    // Whether a function with these parameters reads the leading operands of such an instruction as what they are.
    template <bool AfterResult>
    static consteval bool reads_start_of(const InstructionLayout& whole) {
        const InstructionLayout& own = Plan<AfterResult, P...>::places.layout;
        for (size_t at = 0; at < own.count; ++at) {
            if (own.kinds[at] != whole.kinds[at] || own.offsets[at] != whole.offsets[at])
                return false;
        }
        return true;
    }

    template <bool AfterResult>
    static bool prepare(R (*function)(P...), const Machine& machine) {
        return function(Operand<P>{machine, Plan<AfterResult, P...>::places.of[Position]}.get()...);
    }

    // With HoldsResult, a result that is a bool is left in `passed` and not stored. If `passed` is not empty on entry,
    // it stands for the first source. On Flow::End it is how the chain ends.
    template <bool HoldsResult = false>
    PYCORE_INLINE static Flow run(R (*body)(P...), Machine& machine, Value& passed) {
        return run_with<HoldsResult>(body, machine, passed, Operand<P>{machine, places.of[Position]}...);
    }

    template <bool HoldsResult>
    PYCORE_INLINE static Flow run_with(R (*body)(P...), Machine& machine, Value& passed, Operand<P>... operands) {
        (take_passed(operands, passed), ...);
        if (!(operands.fits() && ...)) [[unlikely]]
            return Flow::Miss;
        if constexpr (uses_thread)
            machine.frame->pc = machine.pc;
        std::byte* next = machine.pc + places.layout.size((operands.list_length() + ... + 0));
        R step = body(operands.get()...);

        if (step.kind == StepKind::Miss) [[unlikely]]
            return Flow::Miss;
        if (step.kind == StepKind::Raise || step.kind == StepKind::Reraise) [[unlikely]] {
            passed = Value::from_bits(uint64_t(step.kind == StepKind::Raise ? ChainEnd::Raised : ChainEnd::Reraised));
            return Flow::End;
        }
        if (step.kind == StepKind::Done) {
            (operands.finish(), ...);
            if constexpr (HoldsResult)
                passed = step.value();
            else if constexpr (has_result)
                machine.store(machine.register_at(result_offset), step.value());
            machine.pc = next;
            return Flow::Next;
        }
        if (step.kind == StepKind::Jump && places.target_offset != 0) {
            (operands.finish(), ...);
            machine.pc += machine.operand<int32_t>(places.target_offset);
            return Flow::Elsewhere;
        }
        if (step.kind == StepKind::Enter) {
            (operands.finish(), ...);
            Frame& callee = step.frame();
            callee.caller = machine.frame;
            callee.return_pc = next;
            if constexpr (has_result)
                callee.return_register = machine.operand<uint16_t>(result_offset);
            machine.thread.frame = &callee;
            step.kind = StepKind::Transfer;
        }
        if (step.kind == StepKind::Transfer) {
            machine.frame = &step.frame();
            machine.pc = machine.frame->pc;
            return Flow::Elsewhere;
        }
        passed = step.value();
        return Flow::End;
    }

    template <class O>
    PYCORE_INLINE static void take_passed(O& operand, Value passed) {
        if constexpr (std::is_same_v<O, Operand<Bool>>) {
            if (passed) {
                if (!passed.is_bool())
                    __builtin_unreachable();
                operand.value = passed;
            }
        }
    }
};

template <auto Body>
using ExecutorOf = Executor<decltype(Body)>;

// An opcode's own body misses only on an instruction that no compiler would emit.
PYCORE_HANDLER ChainEnd handle_malformed(Thread& thread, Frame* frame, std::byte* pc);

// Only these wrappers make tail calls, which Clang allows only where no object with a destructor is alive.
template <auto Body, Handler OnMiss>
PYCORE_HANDLER ChainEnd handler(Thread& thread, Frame* frame, std::byte* pc) {
    Machine machine{thread, frame, pc};
    Value passed;
    Flow flow = ExecutorOf<Body>::run(Body, machine, passed);
    if (flow == Flow::Miss) [[unlikely]]
        [[clang::musttail]] return OnMiss(thread, frame, pc);
    if (flow == Flow::End) [[unlikely]]
        return static_cast<ChainEnd>(passed.bits());
    [[clang::musttail]] return handler_at(thread, machine.pc)(thread, machine.frame, machine.pc);
}

template <auto First, auto Second, bool Forwards, Flow Between>
PYCORE_HANDLER ChainEnd fused_handler(Thread& thread, Frame* frame, std::byte* pc) {
    Machine machine{thread, frame, pc};
    Value passed;
    Flow flow = ExecutorOf<First>::template run<Forwards>(First, machine, passed);
    if (flow == Flow::Miss) [[unlikely]]
        [[clang::musttail]] return handle_miss(thread, frame, pc);
    // If the second misses, its own handler is dispatched to and deals with that.
    if (flow == Between) [[likely]]
        flow = ExecutorOf<Second>::run(Second, machine, passed);
    if (flow != Flow::End) [[likely]]
        [[clang::musttail]] return handler_at(thread, machine.pc)(thread, machine.frame, machine.pc);
    return static_cast<ChainEnd>(passed.bits());
}

template <auto Body>
PYCORE_INLINE Flow step(Machine& machine, Value& end) {
    end = Value{};
    return ExecutorOf<Body>::run(Body, machine, end);
}

template <auto Body, Handler OnMiss>
consteval Declared<Body> declare(Label name) {
    Declared<Body> declared{{.name = name, .layout = ExecutorOf<Body>::places.layout}};
    if constexpr (compiled_entries != Entries::StepOnly)
        declared.handler = handler<Body, OnMiss>;
    declared.step = step<Body>;
    return declared;
}

template <auto First, auto Second, bool Forwards, Flow Between>
consteval Fusion pair(Label first, Label second) {
    if constexpr (compiled_entries == Entries::StepOnly)
        return {first, second};
    else
        return {first, second, fused_handler<First, Second, Forwards, Between>, Forwards};
}

template <auto Body, auto Prepare>
bool applies(const Machine& machine) {
    using Main = ExecutorOf<Body>;
    static_assert(ExecutorOf<Prepare>::template reads_start_of<Main::has_result>(Main::places.layout),
                  "a form's Prepare must take the same kinds of operand as its body");
    return Main::accepts(machine) && ExecutorOf<Prepare>::template prepare<Main::has_result>(Prepare, machine);
}

}  // namespace execution

// `operand_names` lists the operands after the result, for the opcode reference.
template <auto Body>
consteval Declared<Body> opcode(Label name, const char* operand_names, const char* doc, unsigned traits = 0) {
    Declared<Body> declared = execution::declare<Body, execution::handle_malformed>(name);
    declared.traits = traits;
    declared.operand_names = operand_names;
    declared.doc = doc;
    return declared;
}

// The form applies if its operands' types fit and `Prepare`, which may take any leading operands, returns true.
// A body that takes an Owned source must not miss.
template <auto Body, auto Prepare = nullptr>
consteval Declared<Body> form(Label name) {
    Declared<Body> declared = execution::declare<Body, handle_miss>(name);
    if constexpr (std::is_null_pointer_v<decltype(Prepare)>)
        declared.applies = execution::ExecutorOf<Body>::accepts;
    else
        declared.applies = execution::applies<Body, Prepare>;
    return declared;
}

// Runs one instruction and the next.
template <auto First, auto Second>
consteval Fusion fuse(const Declared<First>& first, const Declared<Second>& second) {
    return execution::pair<First, Second, false, Flow::Next>(first.name, second.name);
}
// The same, where the first always gives a bool and the second takes it as a Bool, so it need never be stored.
template <auto First, auto Second>
consteval Fusion fuse_test(const Declared<First>& first, const Declared<Second>& second) {
    return execution::pair<First, Second, true, Flow::Next>(first.name, second.name);
}
// Runs another body in place of the first's, where it has the same effect given that the second consumes its result.
template <auto Shortcut, auto First, auto Second>
consteval Fusion fuse_as(const Declared<First>& first, const Declared<Second>& second) {
    Fusion fusion = execution::pair<Shortcut, Second, false, Flow::Next>(first.name, second.name);
    fusion.forwards = true;
    return fusion;
}
// Runs a plain jump and its target, which must have no cache: it may have taken another form since.
template <auto First, auto Second>
consteval Fusion fuse_jump(const Declared<First>& first, const Declared<Second>& second) {
    return execution::pair<First, Second, false, Flow::Elsewhere>(first.name, second.name);
}

// These keep references, and are called while plugins are installed. Opcodes are numbered from 0 in the order added.
// Adding one under an existing name replaces it, and drops every form and fusion derived from it.
Result<void> add_opcode(Thread& thread, const Opcode& opcode);
Result<void> add_form(Thread& thread, std::string_view opcode_name, const Opcode& form);
Result<void> add_fusion(Thread& thread, const Fusion& fusion);

std::span<const Opcode* const> opcodes(Thread& thread);    // By number.
int opcode_number(Thread& thread, std::string_view name);  // Or -1.

// Stored code as an opcode set's decoder gives it to the linker.
struct DecodedCode {
    struct Instruction {
        uint32_t offset = 0;
        uint16_t opcode = 0;  // Its number from opcode_number().
        uint16_t stored_number = 0;
        uint32_t first_operand = 0;
        int64_t argument = -1;  // If the stored form has a single integer argument, which listings then show.
    };

    std::vector<Instruction> instructions;  // In order. Several may share an offset.
    // One for each operand but caches, in the opcode's order. A source is its register doubled, plus one if it is
    // consumed; constants and names are positions; a target is an offset; a list is its length, then its entries.
    std::vector<uint32_t> operands;
};

}  // namespace pycore
