// The parameter types of an opcode's body. Each says what the instruction holds, and how the body gets it.
//
//   Thread&, Frame&, Resumption   context; the instruction holds nothing
//   Value                         a source register, borrowed, and released afterwards if the instruction consumes it
//   Owned                         a source register, moved if it is consumed and otherwise shared
//   Movable                       a source register that the body takes as an Owned, once it knows it will not miss
//   SmallInt, SmallFloat, Number, Bool, T&   a source register that must hold that (T exactly), or the form misses
//   Const<any of those>           a constant. Its type is checked once, when the form is chosen
//   Name, Immediate, Operator, CompareOp, Only<...>   fixed at compile time
//   Slot, Out                     a register used in place; one that is written
//   Sources, FixedSources<N>, Outs   lists of registers. The body takes or releases its sources itself
//   Target                        where a jump goes
//   a type derived from InlineCache, by reference   zeroed space in the instruction; it comes last
#pragma once

#include "pycore/frame_stack.h"
#include "pycore/number.h"

namespace pycore {

enum class OperandKind : uint8_t {
    Context,
    Result,
    Source,
    Constant,
    Name,
    Immediate,
    Operator,
    Comparison,
    Slot,
    Out,
    Sources,
    Outs,
    Target,
    Cache,
};

// Starts every instruction in the running form. Operands follow in order, each aligned, then any list's entries.
struct InstructionHeader {
    uint16_t opcode;
    uint8_t consumed;   // One bit for each source.
    uint8_t countdown;  // Misses left until a form is chosen again.
};

// The state that handlers pass along.
struct Machine {
    Thread& thread;
    Frame* frame;
    std::byte* pc;

    template <class T>
    PYCORE_INLINE T& operand(size_t offset) const {
        return *reinterpret_cast<T*>(pc + offset);
    }
    PYCORE_INLINE InstructionHeader& header() const { return operand<InstructionHeader>(0); }
    PYCORE_INLINE Owned& register_at(size_t offset) const { return frame->registers()[operand<uint16_t>(offset)]; }

    // A finalizer may look at the frame, so this brings its pc up to date first.
    PYCORE_INLINE void drop(Value value) const {
        if (value.is_object() && --value.object().refcount == 0) [[unlikely]] {
            frame->pc = pc;
            destroy(value.object());
        }
    }
    PYCORE_INLINE void store(Owned& place, Value adopted) const {
        Value previous = place.get();
        new (&place) Value{adopted};
        drop(previous);
    }
};

struct SmallInt : Value {
    static bool accepts(Value value) { return value.is_small_int(); }
    int64_t number() const { return as_small_int(); }
    int64_t tagged() const { return static_cast<int64_t>(bits()); }
};
struct SmallFloat : Value {
    static bool accepts(Value value) { return value.is_small_float(); }
    double number() const { return as_small_float(); }
};
// A small float, or a small int.
struct Number : Value {
    static bool accepts(Value value) { return (value.bits() & 3) != 0; }
    double number() const { return is_small_int() ? static_cast<double>(as_small_int()) : as_small_float(); }
};
struct Bool : Value {
    static bool accepts(Value value) { return value.is_bool(); }
};
struct Movable : Value {
    PYCORE_INLINE Owned take() const {
        if (is_object()) {
            if (header.consumed & consumed_bit)
                new (&place) Owned;
            else
                retain(object());
        }
        return Owned::adopt(*this);
    }

    Owned& place;
    const InstructionHeader& header;
    uint8_t consumed_bit;
};
// A source whose register may be used up, because the instruction consumes it or is about to overwrite it.
struct Accumulator {
    Owned& place;
    bool is_disposable;
};

template <class T>
struct Const : T {};
using Constant = Const<Value>;

struct Name {
    operator Str&() const { return *text; }
    Str* text;
};
struct Immediate {
    operator uint32_t() const { return number; }
    uint32_t number;
};
struct Operator {
    // As decoders give it.
    static constexpr uint32_t code(BinaryOp op, bool is_in_place) { return uint32_t(op) | uint32_t{is_in_place} << 8; }
    BinaryOp op;
    bool is_in_place;
};
// For a form that handles one BinaryOp or CompareOp.
template <auto Which>
struct Only {};

struct Slot {
    Owned& place;
    uint16_t number;
};
struct Out {
    PYCORE_INLINE void set(Owned value) const { place = std::move(value); }
    Owned& place;
};
struct Target {
    PYCORE_INLINE Effect taken_if(bool condition) const { return condition ? Effect::jump() : Effect{}; }
};
struct InlineCache {};

// Each entry is a register's number, doubled, plus one if it is consumed.
struct Sources {
    PYCORE_INLINE Value operator[](size_t position) const { return registers[entries[position] >> 1].get(); }
    PYCORE_INLINE Owned take(size_t position) const {
        Owned& place = registers[entries[position] >> 1];
        return entries[position] & 1 ? std::move(place) : place;
    }
    PYCORE_INLINE void release(size_t position) const {
        if (entries[position] & 1)
            registers[entries[position] >> 1] = Owned{};
    }
    // Not needed before raising: unwinding clears every temporary.
    PYCORE_INLINE void release() const {
        for (size_t position = 0; position < count; ++position)
            release(position);
    }
    PYCORE_INLINE Sources without_first() const { return {registers, entries + 1, count - 1}; }

    Owned* registers;
    const uint32_t* entries;
    size_t count;
};
template <size_t Count>
struct FixedSources : Sources {};

struct Outs {
    PYCORE_INLINE void set(size_t position, Owned value) const { registers[entries[position]] = std::move(value); }

    Owned* registers;
    const uint32_t* entries;
    size_t count;
};

// Where an operand lies in its instruction.
struct OperandPlace {
    uint8_t offset;
    uint8_t consumed_bit;
    uint8_t list_offset;
    uint8_t size;  // Of the instruction, less its list.
};

// Reads a P from an instruction. fits() is checked on each execution, and suits() when a form is chosen.
template <class P>
struct Operand;

template <OperandKind Which, class Stored>
struct OperandBase {
    static constexpr OperandKind kind = Which;
    static constexpr size_t size = Which == OperandKind::Context ? 0 : sizeof(Stored);
    static constexpr size_t alignment = alignof(Stored);

    PYCORE_INLINE OperandBase(const Machine& running, OperandPlace where) : machine{running}, place{where} {}
    PYCORE_INLINE Stored& stored() const { return machine.operand<Stored>(place.offset); }
    PYCORE_INLINE static bool fits() { return true; }
    PYCORE_INLINE static bool suits() { return true; }
    PYCORE_INLINE static void finish() {}
    PYCORE_INLINE static size_t list_length() { return 0; }

    const Machine& machine;
    OperandPlace place;
};
using ContextOperand = OperandBase<OperandKind::Context, char>;

template <>
struct Operand<Thread&> : ContextOperand {
    using OperandBase::OperandBase;
    PYCORE_INLINE Thread& get() const { return machine.thread; }
};
template <>
struct Operand<Frame&> : ContextOperand {
    using OperandBase::OperandBase;
    PYCORE_INLINE Frame& get() const { return *machine.frame; }
};
template <>
struct Operand<Resumption> : ContextOperand {
    using OperandBase::OperandBase;
    PYCORE_INLINE Resumption get() const {
        return {machine.pc + place.size, machine.operand<uint16_t>(sizeof(InstructionHeader))};
    }
};

struct SourceOperand : OperandBase<OperandKind::Source, uint16_t> {
    PYCORE_INLINE SourceOperand(const Machine& running, OperandPlace where)
        : OperandBase{running, where}, source{running.register_at(where.offset)}, value{source.get()} {}
    PYCORE_INLINE bool is_consumed() const { return (machine.header().consumed & place.consumed_bit) != 0; }
    PYCORE_INLINE void finish() const {
        if (value.is_object() && is_consumed()) {
            new (&source) Owned;
            machine.drop(value);
        }
    }

    Owned& source;
    Value value;
};

template <>
struct Operand<Value> : SourceOperand {
    using SourceOperand::SourceOperand;
    PYCORE_INLINE Value get() const { return value; }
};
template <>
struct Operand<Movable> : SourceOperand {
    using SourceOperand::SourceOperand;
    PYCORE_INLINE Movable get() const { return {value, source, machine.header(), place.consumed_bit}; }
    PYCORE_INLINE static void finish() {}
};
template <>
struct Operand<Owned> : Operand<Movable> {
    using Operand<Movable>::Operand;
    PYCORE_INLINE Owned get() const { return Operand<Movable>::get().take(); }
};
template <>
struct Operand<Accumulator> : SourceOperand {
    using SourceOperand::SourceOperand;
    PYCORE_INLINE Accumulator get() const {
        return {source, is_consumed() || stored() == machine.operand<uint16_t>(sizeof(InstructionHeader))};
    }
    PYCORE_INLINE void finish() const {
        if (is_consumed())
            machine.store(source, Value{});
    }
};
// A temporary may keep a dead value that is not an object, so these need no clearing.
template <class T>
    requires requires { T::accepts(Value{}); }
struct Operand<T> : SourceOperand {
    using SourceOperand::SourceOperand;
    PYCORE_INLINE bool fits() const { return T::accepts(value); }
    PYCORE_INLINE T get() const { return T{value}; }
    PYCORE_INLINE static void finish() {}
};
template <class T>
    requires std::is_base_of_v<Object, T>
struct Operand<T&> : SourceOperand {
    using SourceOperand::SourceOperand;
    PYCORE_INLINE bool fits() const { return value.is_exact<T>(); }
    PYCORE_INLINE T& get() const { return value.as<T>(); }
};

template <class T>
struct Operand<Const<T>> : OperandBase<OperandKind::Constant, Value> {
    using OperandBase::OperandBase;
    bool suits() const {
        if constexpr (std::is_same_v<T, Value>)
            return true;
        else
            return T::accepts(stored());
    }
    PYCORE_INLINE Const<T> get() const { return Const<T>{T{stored()}}; }
};

template <OperandKind Which, class T>
struct PlainOperand : OperandBase<Which, T> {
    using OperandBase<Which, T>::OperandBase;
    PYCORE_INLINE T get() const { return this->stored(); }
};
template <>
struct Operand<Name> : PlainOperand<OperandKind::Name, Name> {
    using PlainOperand::PlainOperand;
};
template <>
struct Operand<Immediate> : PlainOperand<OperandKind::Immediate, Immediate> {
    using PlainOperand::PlainOperand;
};
template <>
struct Operand<Operator> : PlainOperand<OperandKind::Operator, Operator> {
    using PlainOperand::PlainOperand;
};
template <>
struct Operand<CompareOp> : PlainOperand<OperandKind::Comparison, CompareOp> {
    using PlainOperand::PlainOperand;
};
template <BinaryOp Which>
struct Operand<Only<Which>> : OperandBase<OperandKind::Operator, Operator> {
    using OperandBase::OperandBase;
    bool suits() const { return stored().op == Which; }
    PYCORE_INLINE static Only<Which> get() { return {}; }
};
template <CompareOp Which>
struct Operand<Only<Which>> : OperandBase<OperandKind::Comparison, CompareOp> {
    using OperandBase::OperandBase;
    bool suits() const { return stored() == Which; }
    PYCORE_INLINE static Only<Which> get() { return {}; }
};

template <>
struct Operand<Slot> : OperandBase<OperandKind::Slot, uint16_t> {
    using OperandBase::OperandBase;
    PYCORE_INLINE Slot get() const { return {machine.register_at(place.offset), stored()}; }
};
template <>
struct Operand<Out> : OperandBase<OperandKind::Out, uint16_t> {
    using OperandBase::OperandBase;
    PYCORE_INLINE Out get() const { return {machine.register_at(place.offset)}; }
};
template <>
struct Operand<Target> : OperandBase<OperandKind::Target, int32_t> {
    using OperandBase::OperandBase;
    PYCORE_INLINE static Target get() { return {}; }
};
template <class T>
    requires std::is_base_of_v<InlineCache, T>
struct Operand<T&> : OperandBase<OperandKind::Cache, T> {
    using OperandBase<OperandKind::Cache, T>::OperandBase;
    PYCORE_INLINE T& get() const { return this->stored(); }
};

template <OperandKind Which, class T>
struct ListOperand : OperandBase<Which, uint16_t> {
    using OperandBase<Which, uint16_t>::OperandBase;
    PYCORE_INLINE size_t list_length() const { return this->stored(); }
    PYCORE_INLINE T with_length(size_t length) const {
        const Machine& running = this->machine;
        return {running.frame->registers(), &running.operand<uint32_t>(this->place.list_offset), length};
    }
    PYCORE_INLINE T get() const { return with_length(list_length()); }
};
template <>
struct Operand<Sources> : ListOperand<OperandKind::Sources, Sources> {
    using ListOperand::ListOperand;
};
template <>
struct Operand<Outs> : ListOperand<OperandKind::Outs, Outs> {
    using ListOperand::ListOperand;
};
template <size_t Count>
struct Operand<FixedSources<Count>> : ListOperand<OperandKind::Sources, Sources> {
    using ListOperand::ListOperand;
    bool suits() const { return stored() == Count; }
    PYCORE_INLINE static size_t list_length() { return Count; }
    PYCORE_INLINE FixedSources<Count> get() const { return {with_length(Count)}; }
};

}  // namespace pycore
