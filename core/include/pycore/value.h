// A Python value in one 64-bit word, and the header that every heap object starts with.
//
//   nnnnnnnn ... nnnnnnn1   int: 63 bits, signed
//   ffffffff ... ffffff10   float: its bits, biased and rotated so that two exponent bits form the tag
//   pppppppp ... ppppp000   pointer to an Object
//   00000000 ... 0sss s100  empty, None, False, True, NotImplemented, Ellipsis
//
// Floats of magnitude 2^-127 to 2^129, zeros and infinities fit in the word. NaNs and most others are boxed.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>

#define PYCORE_INLINE [[gnu::always_inline]] inline

namespace pycore {

class Interpreter;
class Thread;
struct Shape;
struct Type;
struct TypeSpec;
struct Str;
struct Bytes;
struct Tuple;
struct List;
struct Dict;
struct Code;
struct Frame;
struct Module;

using Index = int64_t;
using Hash = int64_t;
using CodePoint = char32_t;

// The types whose layout the core knows. A subclass has the kind of its built-in base.
enum class Kind : uint8_t {
    Native,  // A layout that a plugin defines.
    Object,
    Type,
    None,
    NotImplemented,
    Ellipsis,
    Bool,
    Int,
    Float,
    Complex,
    Str,
    Bytes,
    ByteArray,
    Tuple,
    List,
    Dict,
    Set,
    FrozenSet,
    Slice,
    Range,
    ListIterator,
    TupleIterator,
    RangeIterator,
    Cell,
    Code,
    Function,
    BoundMethod,
    NativeFunction,
    NativeMethod,
    NativeClassMethod,
    NativeProperty,
    SlotWrapper,
    BoundSlotWrapper,
    Member,
    Property,
    ClassMethod,
    StaticMethod,
    Super,
    Module,
    Frame,
    Traceback,
    Generator,
    Coroutine,
    AsyncGenerator,
    Exception,
    WeakRef,
    Count,
};

struct ObjectHeader {
    static constexpr uint8_t large = 1;  // Lies outside the heap's pages.
    static constexpr uint8_t weakly_referenced = 2;
    static constexpr uint8_t finalized = 4;  // Its finalizer has run. The other bits are the collector's.

    uint32_t refcount;
    Kind kind;
    Kind exact_kind;  // `kind` if the type is the built-in itself, else Kind::Native.
    uint8_t flags;
    uint8_t spare;  // For the layout's own use.
    Shape* shape;
};

// A layout derives from Object and names its type: `static constexpr Kind builtin` in the core,
// `static const TypeSpec spec` in a plugin. If it holds references, it has `void trace(Tracer&)`.
struct Object : ObjectHeader {
    Object() = default;
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
};

inline bool has_native_base(const Object& object, const TypeSpec& spec);  // In type.h.

// A borrowed value, or empty. `==` is identity.
class Value {
public:
    static constexpr int64_t small_int_max = (int64_t{1} << 62) - 1;
    static constexpr int64_t small_int_min = -(int64_t{1} << 62);

    constexpr Value() = default;
    Value(const Object& object) : bits_{reinterpret_cast<uint64_t>(&object)} {}

    static constexpr Value from_bits(uint64_t bits) { return Value{bits, 0}; }
    static constexpr Value none() { return from_bits(special(1)); }
    static constexpr Value boolean(bool truth) { return from_bits(special(2 + uint64_t{truth})); }
    static constexpr Value not_implemented() { return from_bits(special(4)); }
    static constexpr Value ellipsis() { return from_bits(special(5)); }
    static constexpr bool fits_small_int(int64_t number) { return number >= small_int_min && number <= small_int_max; }
    static constexpr Value small_int(int64_t number) { return from_bits(static_cast<uint64_t>(number) << 1 | 1); }

    // Sets `encoded` and returns true if the float needs no box.
    PYCORE_INLINE static bool encode_float(double number, Value& encoded) {
        encoded.bits_ = __builtin_rotateleft64(__builtin_bit_cast(uint64_t, number) + float_bias, 4);
        return encoded.is_small_float() && !__builtin_isnan(number);
    }

    constexpr uint64_t bits() const { return bits_; }
    constexpr bool is_empty() const { return bits_ == special(0); }
    constexpr explicit operator bool() const { return !is_empty(); }  // Not Python's truth: see is_true().
    constexpr bool is_none() const { return *this == none(); }
    constexpr bool is_bool() const { return (bits_ | 8) == special(3); }
    constexpr bool is_not_implemented() const { return *this == not_implemented(); }
    constexpr bool is_small_int() const { return (bits_ & 1) != 0; }
    constexpr bool is_small_float() const { return ((bits_ - 2) & 3) == 0; }
    constexpr bool is_object() const { return (bits_ & 7) == 0; }

    constexpr bool as_bool() const { return *this == boolean(true); }
    constexpr int64_t as_small_int() const { return static_cast<int64_t>(bits_) >> 1; }
    double as_small_float() const { return __builtin_bit_cast(double, __builtin_rotateright64(bits_, 4) - float_bias); }
    Object& object() const { return *reinterpret_cast<Object*>(bits_); }

    bool has_kind(Kind kind) const { return is_object() && object().kind == kind; }
    bool has_exact_kind(Kind kind) const { return is_object() && object().exact_kind == kind; }

    // Whether this is a heap object with T's layout, subclasses included. For numbers, see is_int() and is_float().
    template <class T>
    bool is() const {
        if constexpr (requires { T::matches(object()); })
            return is_object() && T::matches(object());
        else if constexpr (requires { T::spec; })
            return is_object() && has_native_base(object(), T::spec);
        else
            return has_kind(T::builtin);
    }
    template <class T>
    bool is_exact() const {
        return has_exact_kind(T::builtin);
    }
    template <class T>
    T& as() const {
        return static_cast<T&>(object());
    }
    template <class T>
    T* as_if() const {
        return is<T>() ? &as<T>() : nullptr;
    }

    friend constexpr bool operator==(Value left, Value right) { return left.bits_ == right.bits_; }

private:
    static constexpr uint64_t float_bias = uint64_t{5} << 59;
    static constexpr uint64_t special(uint64_t number) { return number << 3 | 4; }
    constexpr Value(uint64_t bits, int) : bits_{bits} {}

    uint64_t bits_ = special(0);
};

inline constexpr Value None = Value::none();
inline constexpr Value True = Value::boolean(true);
inline constexpr Value False = Value::boolean(false);
inline constexpr Value NotImplemented = Value::not_implemented();

using Values = std::span<const Value>;

}  // namespace pycore
