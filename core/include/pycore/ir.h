// The compiler's output, which passes rewrite and every opcode set encodes: a stack machine's code in blocks.
//
// Control enters a block only at its start. It may leave at any jump, and otherwise falls into the next block.
// The depth of the stack at each instruction is the same on every path, and at Return it holds the result alone.
// Evaluation order and line events are already CPython's: a line with no other instruction keeps a Nop.
#pragma once

#include <memory>

#include "pycore/code.h"

// X(name): what it pops -> what it pushes, top last. `a` and `b` are the instruction's integers,
// `value` is its constant or interned name, and `target` its block.
#define PYCORE_IR_OPS(X)                                                                                         \
    X(Nop)                                                                                                       \
    X(Resume)       /* marks the start of the body, after cells are set up */                                    \
    X(Pop)          /* x -> */                                                                                   \
    X(Copy)         /* pushes the a'th from the top; 1 is the top */                                             \
    X(Swap)         /* exchanges the top with the a'th */                                                        \
    X(LoadConst)    /* -> value */                                                                               \
    X(LoadLocal)    /* -> local a; raises if it is unbound */                                                    \
    X(StoreLocal)   /* x -> */                                                                                   \
    X(DeleteLocal)  /* raises if it is unbound */                                                                \
    X(ClearLocal)   /* unbinds local a, bound or not */                                                          \
    X(MakeCell)     /* replaces local a with a new cell that holds it */                                         \
    X(CopyFreeVars) /* fills the free slots from the function's closure */                                       \
    X(LoadClosure)  /* -> the cell in slot a */                                                                  \
    X(LoadCell)     /* -> its contents */                                                                        \
    X(StoreCell)    /* x -> */                                                                                   \
    X(DeleteCell)                                                                                                \
    X(LoadGlobal)  /* -> x */                                                                                    \
    X(StoreGlobal) /* x -> */                                                                                    \
    X(DeleteGlobal)                                                                                              \
    X(LoadName)  /* -> x, from the frame's namespace, globals or builtins */                                     \
    X(StoreName) /* x -> */                                                                                      \
    X(DeleteName)                                                                                                \
    X(LoadFromDictOrCell) /* mapping -> x, or else from the cell in slot a */                                    \
    X(LoadAttr)           /* object -> x */                                                                      \
    X(StoreAttr)          /* x, object -> */                                                                     \
    X(DeleteAttr)         /* object -> */                                                                        \
    X(LoadMethod)         /* object -> callee, self (which may be empty); only for CallMethod */                 \
    X(LoadSuperAttr)      /* super, class, self -> x; a is 1 if the source passed the two arguments */           \
    X(LoadSuperMethod)    /* super, class, self -> callee, self */                                               \
    X(GetItem)            /* container, key -> x */                                                              \
    X(SetItem)            /* x, container, key -> */                                                             \
    X(DeleteItem)         /* container, key -> */                                                                \
    X(GetSlice)           /* container, start, stop -> x */                                                      \
    X(Unary)              /* x -> x; a is a UnaryOp */                                                           \
    X(Not)                /* x -> bool */                                                                        \
    X(Binary)             /* left, right -> x; a is a BinaryOp */                                                \
    X(InPlace)            /* left, right -> x */                                                                 \
    X(Compare)            /* left, right -> x; a is a CompareOp */                                               \
    X(Is)                 /* left, right -> bool; a is 1 for `is not` */                                         \
    X(Contains)           /* item, container -> bool; a is 1 for `not in` */                                     \
    X(BuildTuple)         /* a items -> tuple */                                                                 \
    X(BuildList)          /* a items -> list */                                                                  \
    X(BuildSet)           /* a items -> set */                                                                   \
    X(BuildDict)          /* a pairs of key and value -> dict */                                                 \
    X(BuildString)        /* a strings -> str */                                                                 \
    X(BuildSlice)         /* start, stop, step -> slice */                                                       \
    X(ListAppend)         /* item -> ; these seven add to the container that is then a'th from the top */        \
    X(ListExtend)         /* iterable -> */                                                                      \
    X(SetAdd)             /* item -> */                                                                          \
    X(SetUpdate)          /* iterable -> */                                                                      \
    X(DictAdd)            /* key, value -> */                                                                    \
    X(DictUpdate)         /* mapping -> */                                                                       \
    X(DictMerge)          /* mapping -> ; for a call's **, so the callee lies two below the dict */              \
    X(Unpack)             /* iterable -> a items, the first on top */                                            \
    X(UnpackStar)         /* iterable -> a items, a list and b more items, the first on top */                   \
    X(Format)             /* x, and a spec if b -> str; a is the conversion: 0, 's', 'r' or 'a' */               \
    X(MakeFunction)       /* the FunctionParts in a -> function of `children[b]` */                              \
    X(Call)               /* callee, a arguments -> x; value is empty, or a tuple that names the last of them */ \
    X(CallMethod)         /* callee, self, a arguments -> x; value as for Call */                                \
    X(CallSpread)         /* callee, iterable, and a dict if a -> x */                                           \
    X(Intrinsic)          /* b operands -> x; a is the number of an intrinsic (intrinsics.h) */                  \
    X(Overlay)            /* b operands -> x; a is the number of an opcode that a plugin added (overlay.h) */    \
    X(Jump)                                                                                                      \
    X(JumpIfFalse)      /* x -> */                                                                               \
    X(JumpIfTrue)       /* x -> */                                                                               \
    X(JumpIfNone)       /* x -> */                                                                               \
    X(JumpIfNotNone)    /* x -> */                                                                               \
    X(JumpIfFalseOrPop) /* x -> x if it jumps, else nothing */                                                   \
    X(JumpIfTrueOrPop)                                                                                           \
    X(GetIter)        /* iterable -> iterator */                                                                 \
    X(ForIter)        /* iterator -> iterator, item; at the end pops the iterator and jumps */                   \
    X(Return)         /* x -> */                                                                                 \
    X(Raise)          /* a of: exception, cause -> */                                                            \
    X(Reraise)        /* exception -> ; adds no traceback entry and no context */                                \
    X(PushHandled)    /* exception -> what was being handled, exception; which now is */                         \
    X(PopHandled)     /* what was being handled -> */                                                            \
    X(MatchException) /* exception, classes -> exception, bool */                                                \
    X(MakeGenerator)  /* returns a generator, coroutine or async generator that goes on from here */             \
    X(Yield)          /* x -> what is sent */                                                                    \
    X(YieldFrom)      /* iterator, None -> its return value */

namespace pycore::ir {

enum class Op : uint8_t {
#define PYCORE_ENUMERATOR(name) name,
    PYCORE_IR_OPS(PYCORE_ENUMERATOR)
#undef PYCORE_ENUMERATOR
        Count,
};

// What MakeFunction pops, lowest bit deepest. Annotations are a tuple of names and values in turn.
enum FunctionPart : uint32_t { Defaults = 1, KeywordDefaults = 2, Annotations = 4, Closure = 8 };

using BlockId = int32_t;  // A position in Unit::blocks.
inline constexpr BlockId no_block = -1;

struct Instruction {
    Op op = Op::Nop;
    uint32_t a = 0;
    uint32_t b = 0;
    BlockId target = no_block;
    Owned value{};
    Span span{};
};

struct Block {
    std::vector<Instruction> instructions;
    // Where an exception raised in this block goes. The stack is cut to `handler_depth`, which this block never
    // goes below while it can raise, and the exception is pushed.
    BlockId handler = no_block;
    uint32_t handler_depth = 0;
};

struct Local {
    Ref<Str> name;
    uint8_t kind = PlainLocal;
};

// One code object's worth.
struct Unit {
    // The emitter fills in the rest: instructions, tables and temporary_count.
    CodeParts header;
    Owned docstring;            // Of a function: a str or None, which becomes its first constant. Otherwise empty.
    std::vector<Local> locals;  // In the order of CodeParts::local_names.
    std::vector<Block> blocks;
    std::vector<std::unique_ptr<Unit>> children;
};

struct StackEffect {
    uint32_t pops = 0;
    uint32_t pushes = 0;
};

const char* name_of(Op op);
StackEffect stack_effect(const Instruction& instruction, bool jumps);
inline bool is_exit(Op op) { return op == Op::Return || op == Op::Raise || op == Op::Reraise; }
inline bool falls_through(Op op) { return op != Op::Jump && !is_exit(op); }
// The depth of the stack on entry to each block, or -1 where it is unreachable. Raises SystemError on malformed IR.
Result<std::vector<int>> entry_depths(Thread& thread, const Unit& unit);
std::string to_text(Thread& thread, const Unit& unit);

// Numbers constants in order of first use. Two are the same only if no program could tell them apart.
class ConstantPool {
public:
    explicit ConstantPool(Thread& thread);
    ~ConstantPool();
    Result<uint32_t> add(Value constant);
    Result<Ref<Tuple>> finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace pycore::ir
