// The intrinsics that the core supplies, by their numbers in stored code.
#pragma once

#include "pycore/allocation.h"
#include "pycore/intrinsics.h"

// X(name, number of operands): the operands -> the result. Those with no result give None.
#define PYCORE_CORE_INTRINSICS(X)                                                                 \
    X(ImportName, 3)         /* level, names or None, dotted name -> module */                    \
    X(ImportFrom, 2)         /* module, name -> x */                                              \
    X(ImportStar, 1)         /* module -> */                                                      \
    X(PrintExpression, 1)    /* x -> ; through sys.displayhook */                                 \
    X(ListToTuple, 1)        /* list -> tuple */                                                  \
    X(FreezeSet, 1)          /* tuple -> frozenset, ordered as a constant set is */               \
    X(Namespace, 0)          /* -> the mapping that holds the frame's names */                    \
    X(FromDictOrGlobals, 2)  /* mapping, name -> x */                                             \
    X(SetUpAnnotations, 0)   /* makes __annotations__ if it is absent */                          \
    X(BuildClass, 0)         /* -> builtins.__build_class__ */                                    \
    X(AssertionError, 0)     /* -> the class, whatever that name is bound to */                   \
    X(EnterMethod, 1)        /* manager -> its bound __enter__ */                                 \
    X(ExitMethod, 1)         /* manager -> its bound __exit__ */                                  \
    X(AsyncEnterMethod, 1)   /* manager -> its bound __aenter__ */                                \
    X(AsyncExitMethod, 1)    /* manager -> its bound __aexit__ */                                 \
    X(TypeOf, 1)             /* x -> type(x) */                                                   \
    X(TracebackOf, 1)        /* exception -> its traceback or None */                             \
    X(SplitGroup, 2)         /* exception, classes -> (match, rest); the match is now handled */  \
    X(MergeRaised, 2)        /* exception, what except* clauses left -> exception or None */      \
    X(DelegateIterator, 1)   /* iterable -> the iterator for `yield from` */                      \
    X(Awaitable, 1)          /* x -> the iterator for `await` */                                  \
    X(EnterAwaitable, 1)     /* the same, for what __aenter__ gave */                             \
    X(ExitAwaitable, 1)      /* the same, for what __aexit__ gave */                              \
    X(AsyncIterator, 1)      /* x -> aiter(x) */                                                  \
    X(AsyncNext, 1)          /* async iterator -> the iterator for `await anext(it)` */           \
    X(EndsAsyncIteration, 1) /* exception -> whether it is a StopAsyncIteration */                \
    X(WrapAsyncYield, 1)     /* x -> AsyncYield */                                                \
    X(IsSequence, 1)         /* subject -> whether sequence patterns apply */                     \
    X(IsMapping, 1)          /* subject -> whether mapping patterns apply */                      \
    X(Length, 1)             /* x -> len(x) */                                                    \
    X(MatchKeys, 2)          /* subject, keys -> their values, or None */                         \
    X(WithoutKeys, 2)        /* subject, keys -> a dict of the other items */                     \
    X(MatchClass, 4)         /* subject, class, positional count, names -> attributes, or None */ \
    X(TypeVar, 1)            /* name -> TypeVar */                                                \
    X(BoundTypeVar, 2)       /* name, function that gives the bound -> TypeVar */                 \
    X(ConstrainedTypeVar, 2) /* name, function that gives the constraints -> TypeVar */           \
    X(ParamSpec, 1)          /* name -> ParamSpec */                                              \
    X(TypeVarTuple, 1)       /* name -> TypeVarTuple */                                           \
    X(WithTypeDefault, 2)    /* type parameter, function that gives its default -> the former */  \
    X(GenericBase, 1)        /* type parameters -> Generic[parameters] */                         \
    X(TypeAlias, 3)          /* name, type parameters or None, function -> TypeAliasType */       \
    X(WithTypeParameters, 2) /* function, type parameters -> function */

namespace pycore {

enum class CoreIntrinsic : uint32_t {
#define PYCORE_ENUMERATOR(name, operand_count) name,
    PYCORE_CORE_INTRINSICS(PYCORE_ENUMERATOR)
#undef PYCORE_ENUMERATOR
        Count,
};

// The position in intrinsics() of the one with this name, or -1.
int find_intrinsic(Thread& thread, std::string_view name);

// What the FreezeSet intrinsic gives.
Result<Owned> freeze_set(Thread& thread, Value items);

// What `yield` in an async generator passes out, which tells it from what an `await` passes through.
struct AsyncYield : Object {
    static const TypeSpec spec;
    explicit AsyncYield(Owned yielded) : value{std::move(yielded)} {}
    void trace(Tracer& tracer) { tracer(value); }
    Owned value;
};

}  // namespace pycore
