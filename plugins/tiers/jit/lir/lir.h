// The low-level IR: straight-line SSA over machine words and doubles. It knows no processor and no Python operation.
// A trace has one entry, leaves early through the exits of its guards, and ends in one jump.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace pycore::jit {

struct Site;

using Id = uint16_t;  // A node's position, and the value that it gives. 0 is none.

// X(name, traits): the operands are a, b and c.
// clang-format off
#define PYCORE_LIR_OPS(X)                                                                                        \
    X(Nothing, 0)                                                                                                \
    X(Constant, Pure)              /* bits */                                                                    \
    X(FloatConstant, Pure | Real)                                                                                \
    X(Parameter, 0)                /* arrives in location `offset` */                                            \
    X(FloatParameter, Real)                                                                                      \
    X(Virtual, 0)                  /* stands for an object that has not been made */                             \
    X(CurrentThread, Pure)                                                                                       \
    X(Scratch, Pure)               /* the address of scratch_words words, plus `offset` */                       \
    X(Add, Pure) X(Subtract, Pure) X(Multiply, Pure) X(And, Pure) X(Or, Pure) X(Xor, Pure)                       \
    X(MultiplyHigh, Pure)          /* unsigned, as are the next two */                                           \
    X(Divide, Pure) X(Remainder, Pure) X(SignedDivide, Pure) X(SignedRemainder, Pure)                            \
    X(ShiftLeft, Pure) X(ShiftRight, Pure) X(ShiftRightUnsigned, Pure) X(RotateLeft, Pure)                       \
    X(Tag, Pure)                   /* 2a + 1 */                                                                  \
    X(Untag, Pure)                                                                                               \
    X(Boolean, Pure)               /* False or True for 0 or 1 */                                                \
    X(AddExactly, Exits) X(SubtractExactly, Exits) X(MultiplyExactly, Exits) /* exit on signed overflow */       \
    X(Compare, Pure)               /* 1 if `condition` holds of a and b, else 0 */                               \
    X(FloatCompare, Pure)                                                                                        \
    X(Select, Pure)                /* a ? b : c */                                                               \
    X(FloatAdd, Pure | Real) X(FloatSubtract, Pure | Real) X(FloatMultiply, Pure | Real)                         \
    X(FloatDivide, Pure | Real) X(SquareRoot, Pure | Real) X(ToFloat, Pure | Real)                               \
    X(Truncate, Pure)              /* the lowest word if it does not fit */                                      \
    X(FloatToBits, Pure) X(BitsToFloat, Pure | Real)                                                             \
    X(Load, 0)                     /* `width` bytes at a + b * width + offset */                                 \
    X(Store, Acts)                 /* c, in the same place */                                                    \
    X(Guard, Exits)                /* exits unless `condition` holds of a and b */                               \
    X(FloatGuard, Exits)                                                                                         \
    X(Retain, Acts) X(Release, Acts) /* `offset` is 1 if a may not be an object */                               \
    X(Allocate, Acts)              /* an object of shape `bits`, with `offset` items if it is a tuple */         \
    X(Call, Acts | Clobbers)       /* of function `bits`, or a, with the list */                                       \
    X(CallIfEqual, Acts)           /* rarely: `bits`(thread, c) if a is b */                                     \
    X(FloatCall, Real | Clobbers)  /* of a function of one or two doubles that has no effect */                  \
    X(Succeeded, 0)                /* follows a call that gave a Result, and is its flag */                      \
    X(BeginOpaque, Acts) X(EndOpaque, Acts) /* surround a call that may run anything; `bits` is a UnitStatus */  \
    X(DispatchUnless, Acts)        /* goes on at instruction a, unless that is b */                              \
    X(Dispatch, Acts)              /* goes on at instruction a, with all state in frames */                      \
    X(Jump, Acts)                  /* to the trace's target, with the list */                                    \
    X(Exit, Exits)
// clang-format on

enum OpTrait : uint8_t { Pure = 1, Real = 2, Acts = 4, Exits = 8, Clobbers = 16 };

enum class Op : uint8_t {
#define PYCORE_ENUMERATOR(name, traits) name,
    PYCORE_LIR_OPS(PYCORE_ENUMERATOR)
#undef PYCORE_ENUMERATOR
};

constexpr bool has(Op op, unsigned traits) {
#define PYCORE_TRAITS(name, traits) traits,
    constexpr uint8_t all[] = {PYCORE_LIR_OPS(PYCORE_TRAITS)};
#undef PYCORE_TRAITS
    return (all[static_cast<size_t>(op)] & traits) != 0;
}

// Each is followed or preceded by its opposite. Of floats, Equal, Less and LessEqual are false for a NaN.
enum class Condition : uint8_t {
    Equal,
    NotEqual,
    Less,
    GreaterEqual,
    LessEqual,
    Greater,
    Below,  // Unsigned.
    AboveEqual,
    NoBits,  // a & b is zero.
    AnyBits,
};
constexpr Condition opposite(Condition condition) {
    return static_cast<Condition>(static_cast<unsigned>(condition) ^ 1);
}

struct Node {
    friend bool operator==(const Node&, const Node&) = default;

    Op op = Op::Nothing;
    Condition condition = Condition::Equal;
    uint8_t width = 8;
    uint8_t list_length = 0;
    Id a = 0;
    Id b = 0;
    Id c = 0;
    int32_t offset = 0;  // Of a node that has a list, where that starts.
    uint64_t bits = 0;   // Of a node that exits, which exit it takes.
};

// Where a value is when control passes between traces: a general register, a float register, or a spill slot.
using Location = uint8_t;
inline constexpr Location first_float_location = 16;
inline constexpr Location first_slot_location = 32;
inline constexpr size_t slot_count = 80;
inline constexpr size_t scratch_words = 16;

// What generated code and the runtime both touch of a unit.
struct UnitStatus {
    static constexpr int32_t invalid_bit = INT32_MIN;
    bool is_valid() const { return calls_out >= 0; }
    bool is_busy() const { return (calls_out & ~invalid_bit) != 0; }

    int32_t calls_out = 0;  // Opaque calls and recordings that have yet to come back.
};

struct TraceExit {
    std::unique_ptr<Site> site;
    std::vector<Id> values;  // Those that its snapshot needs. The back end says where they are.
};

struct Trace {
    Trace();
    ~Trace();
    const Id* list_of(const Node& node) const { return lists.data() + node.offset; }
    std::string to_text() const;

    std::vector<Node> nodes{1};
    std::vector<Id> lists;
    std::vector<TraceExit> exits;
    Site* target = nullptr;
};

}  // namespace pycore::jit
