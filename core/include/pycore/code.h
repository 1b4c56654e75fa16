// Code objects. Their instructions are in the stored form of the interpreter's opcode set.
// They are verified and linked into a running form when first executed.
//
// Most functions of a module never run, so unmarshalling leaves a function's code *packed*: its tuples and byte strings
// are null until unpack(). Code that has a frame, or that a native function received as a Code&, is unpacked.
#pragma once

#include "pycore/bytes.h"
#include "pycore/sequence.h"
#include "pycore/span.h"
#include "pycore/str.h"

namespace pycore {

// The bits of co_flags.
enum CodeFlag : uint32_t {
    Optimized = 0x1,
    NewLocals = 0x2,
    TakesRest = 0x4,
    TakesKeywords = 0x8,
    Nested = 0x10,
    IsGenerator = 0x20,
    IsCoroutine = 0x80,
    IsIterableCoroutine = 0x100,
    IsAsyncGenerator = 0x200,
};

// Bits that say what a local slot is. A parameter that is captured is both Plain and Cell.
enum LocalKind : uint8_t {
    PlainLocal = 1,
    CellLocal = 2,
    FreeLocal = 4,
    HiddenLocal = 8,  // Belongs to an inlined comprehension.
};

// Offsets are in bytes of stored code.
struct PositionRun {
    uint32_t start;
    uint32_t end;
    Span span;
};

// On an exception in [start, end), temporaries from `depth` on are dropped, and the exception is put at `depth`.
struct HandlerRange {
    uint32_t start;
    uint32_t end;
    uint32_t target;
    uint32_t depth;
};

// Everything that is stored of a code object.
struct CodeParts {
    Ref<Bytes> instructions;
    Ref<Tuple> constants;
    Ref<Tuple> names;
    // Parameters (positional, keyword-only, *args, **kwargs), other locals and cells, then the free variables.
    Ref<Tuple> local_names;
    Ref<Bytes> local_kinds;
    Ref<Bytes> positions;
    Ref<Bytes> handlers;
    Ref<Str> filename;
    Ref<Str> name;
    Ref<Str> qualified_name;
    uint32_t code_flags = 0;
    uint32_t argument_count = 0;  // Positional-only ones included.
    uint32_t positional_only_count = 0;
    uint32_t keyword_only_count = 0;
    uint32_t temporary_count = 0;
    int32_t first_line = 0;
};

struct Code : Object, CodeParts {
    static constexpr Kind builtin = Kind::Code;
    static constexpr uint32_t max_registers = 65000;
    static constexpr uint32_t irregular = ~uint32_t{0};

    // Checks that the parts agree, and interns the names. Raises ValueError otherwise.
    static Result<Ref<Code>> create(Thread& thread, CodeParts parts);
    explicit Code(CodeParts parts) : CodeParts{std::move(parts)} {}
    ~Code();

    bool has(CodeFlag flag) const { return (code_flags & flag) != 0; }
    uint8_t local_kind(size_t slot) const { return static_cast<uint8_t>(local_kinds->data()[slot]); }
    Result<void> unpack(Thread& thread) { return packed ? unpack_body(thread) : Result<void>{}; }
    // Raises ValueError if the instructions could do harm. Running code does this first.
    Result<void> link(Thread& thread);

    std::vector<PositionRun> position_runs() const;
    std::vector<HandlerRange> handler_ranges() const;
    Span span_at(int offset) const;

    std::byte* entry = nullptr;  // Of the running form; null until linked.
    // Once linked, the number of positional arguments that need no binding. Otherwise `irregular`.
    uint32_t plain_argument_count = irregular;
    uint32_t local_count = 0;  // Code that is not Optimized has one more than its names, for its namespace.
    uint32_t register_count = 0;
    uint32_t frame_size = 0;
    uint32_t free_count = 0;
    struct LinkedCode* linked = nullptr;
    Ref<Bytes> packed;

private:
    Result<void> unpack_body(Thread& thread);
    Result<void> adopt(Thread& thread, CodeParts parts);
};

Result<Ref<Bytes>> encode_positions(Thread& thread, std::span<const PositionRun> runs, int first_line);
Result<Ref<Bytes>> encode_handlers(Thread& thread, std::span<const HandlerRange> ranges);

}  // namespace pycore
