// The protocols between types. A native type fills in its slots, and the core derives the special methods from them.
// A class defines special methods, and the core points its slots at functions that call them.
#pragma once

#include "pycore/result.h"

namespace pycore {

struct Buffer;

enum class BinaryOp : uint8_t {
    Add,
    Subtract,
    Multiply,
    MatrixMultiply,
    TrueDivide,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    ClassicDivide,  // Floors ints, and divides other numbers exactly. Python 3 has no syntax or method for it.
    DivMod,
    Count,
};
enum class UnaryOp : uint8_t { Negative, Positive, Invert, Absolute, Count };
enum class CompareOp : uint8_t { Less, LessEqual, Equal, NotEqual, Greater, GreaterEqual };

template <class T>
constexpr bool holds(CompareOp op, const T& left, const T& right) {
    switch (op) {
    case CompareOp::Less:
        return left < right;
    case CompareOp::LessEqual:
        return left <= right;
    case CompareOp::Equal:
        return left == right;
    case CompareOp::NotEqual:
        return left != right;
    case CompareOp::Greater:
        return left > right;
    case CompareOp::GreaterEqual:
        return left >= right;
    }
    __builtin_unreachable();
}

// The arguments of a call, borrowed in place: `count` positional values, then one for each keyword name.
struct Args {
    Args() = default;
    // Word by word: the compiler's own copy reads 16 bytes at once, which stalls on words that were just written.
    // NOLINTNEXTLINE(modernize-use-equals-default)
    PYCORE_INLINE Args(const Args& other) : values{other.values}, count{other.count}, names{other.names} {}
    Args& operator=(const Args&) = default;
    Args(Values positional, const Tuple* keyword_names = nullptr)
        : values{positional.data()}, count{positional.size()}, names{keyword_names} {}
    Args(const Value* first, size_t positional_count, const Tuple* keyword_names = nullptr)
        : values{first}, count{positional_count}, names{keyword_names} {}

    Value operator[](size_t position) const { return values[position]; }
    const Value* begin() const { return values; }
    const Value* end() const { return values + count; }
    Values positional() const { return {values, count}; }
    Args without_first() const { return {values + 1, count - 1, names}; }
    size_t keyword_count() const;
    Str& keyword_name(size_t position) const;
    Value keyword_value(size_t position) const { return values[count + position]; }

    const Value* values = nullptr;
    size_t count = 0;
    const Tuple* names = nullptr;  // Null, never empty, if there are no keywords.
};

template <class Key, class Entry>
struct EnumArray {
    Entry& operator[](Key key) { return entries[static_cast<size_t>(key)]; }
    const Entry& operator[](Key key) const { return entries[static_cast<size_t>(key)]; }
    Entry entries[static_cast<size_t>(Key::Count)]{};
};

using UnarySlot = Result<Owned> (*)(Thread&, Value self);
using BinarySlot = Result<Owned> (*)(Thread&, Value left, Value right);
using RepeatSlot = Result<Owned> (*)(Thread&, Value self, Index count);

enum class PairStep : uint8_t { Exhausted, Produced, Declined };

struct Slots {
    Result<Ref<Str>> (*repr)(Thread&, Value self) = nullptr;
    Result<Ref<Str>> (*str)(Thread&, Value self) = nullptr;
    Result<Hash> (*hash)(Thread&, Value self) = nullptr;  // `unhashable` makes __hash__ None.
    Result<Owned> (*compare)(Thread&, Value self, Value other, CompareOp) = nullptr;
    Result<bool> (*truth)(Thread&, Value self) = nullptr;
    Result<Owned> (*call)(Thread&, Value self, Args) = nullptr;

    // Names are interned. In the three setters, an empty value deletes.
    Result<Owned> (*get_attr)(Thread&, Value self, Str& name) = nullptr;
    Result<void> (*set_attr)(Thread&, Value self, Str& name, Value value) = nullptr;
    // `instance` is empty when the attribute is read from the class.
    Result<Owned> (*descriptor_get)(Thread&, Value self, Value instance, Value owner) = nullptr;
    Result<void> (*descriptor_set)(Thread&, Value self, Value instance, Value value) = nullptr;

    Result<Index> (*length)(Thread&, Value self) = nullptr;
    BinarySlot get_item = nullptr;
    Result<void> (*set_item)(Thread&, Value self, Value key, Value value) = nullptr;
    Result<bool> (*contains)(Thread&, Value self, Value item) = nullptr;

    UnarySlot iter = nullptr;
    UnarySlot next = nullptr;  // Gives empty at the end, or raises StopIteration.
    // Optional, and not inherited by classes: the next item's two halves, with no tuple made.
    Result<PairStep> (*next_pair)(Thread&, Value self, Owned& first, Owned& second) = nullptr;
    UnarySlot await = nullptr;
    UnarySlot async_iter = nullptr;
    UnarySlot async_next = nullptr;

    // All take operands in source order, so one function can serve as both `binary` (self is left) and
    // `reflected` (self is right). They give NotImplemented for operands that they do not know.
    EnumArray<BinaryOp, BinarySlot> binary;
    EnumArray<BinaryOp, BinarySlot> reflected;
    EnumArray<BinaryOp, BinarySlot> in_place;
    Result<Owned> (*power_modulo)(Thread&, Value base, Value exponent, Value modulus) = nullptr;
    EnumArray<UnaryOp, UnarySlot> unary;
    UnarySlot to_index = nullptr;
    UnarySlot to_int = nullptr;
    UnarySlot to_float = nullptr;

    // A sequence's + and *, tried after both operands' numeric slots.
    BinarySlot concat = nullptr;
    BinarySlot concat_in_place = nullptr;
    RepeatSlot repeat = nullptr;
    RepeatSlot repeat_in_place = nullptr;

    Result<void> (*get_buffer)(Thread&, Value self, Buffer& view, int flags) = nullptr;
    void (*release_buffer)(Value self, Buffer& view) = nullptr;

    // __del__. Runs at most once; what it raises is reported as unraisable.
    Result<void> (*finalize)(Thread&, Value self) = nullptr;
    // Optional, and not inherited: a short cut for calling the type, with the effect of __new__ and __init__.
    // It may give empty to leave the call to them.
    Result<Owned> (*construct)(Thread&, Type& type, Args) = nullptr;

    void set_both(BinaryOp op, BinarySlot slot) { binary[op] = reflected[op] = slot; }
};

Result<Hash> unhashable(Thread& thread, Value self);
Result<Owned> iterate_self(Thread& thread, Value self);

}  // namespace pycore
