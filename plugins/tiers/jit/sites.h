// Where traces start and stop, and what is known there.
//
// Native code lets the interpreter's state lag behind: a register may be newer than its frame, a count may not have
// been taken yet, and frames and objects may not have been made. A *snapshot* says how to catch up. It is also all
// that the recorder needs to carry on from there, so an exit that is taken often becomes the start of another trace.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <optional>
#include <unordered_set>

#include "bytecode.h"
#include "heat.h"
#include "lir/lir.h"

namespace pycore::jit {

enum class Tag : uint8_t { Unknown, Immediate, Int, Float, Bool, None, Empty, Object };

// What is known of a value. Int and Float mean the kinds that fit in the word.
struct Fact {
    static Fact of(Value value);
    static Fact exactly(Kind kind) { return {Tag::Object, kind}; }
    bool may_be_object() const { return tag == Tag::Unknown || tag == Tag::Object; }
    bool is_number() const { return tag == Tag::Int || tag == Tag::Float || tag == Tag::Bool; }
    bool implies(Fact other) const;
    friend bool operator==(Fact, Fact) = default;

    Tag tag = Tag::Unknown;
    Kind exact_kind = Kind::Count;  // Count if it is not known.
    uint16_t shape = 0;             // A position in the unit's shapes, or 0.
};

// How a frame was entered, which decides what becomes of its result.
enum class Link : uint8_t {
    Root,
    Store,
    Discard,
    NextItem,
    Iterate,  // These two resume a generator.
    Send,
    Construct,  // These have a continuation.
    Unary,
    Binary,
    InPlace,
    Reflected,
    Compare,
    Length,
    Membership,
    Truth,
};

// A frame of a trace, with the calls that led to it. A unit has one for each such chain.
struct Scope {
    // A frame's own references come before its registers.
    enum Extra : uint16_t { FunctionRegister, FirstOperand, SecondOperand, ExtraCount };

    uint16_t index_of(size_t number) const { return static_cast<uint16_t>(base + ExtraCount + number); }
    uint16_t end() const { return index_of(code->register_count); }
    bool is_temporary(size_t index) const { return index >= index_of(code->local_count); }
    bool has_continuation() const { return link >= Link::Construct; }
    bool is_generator() const { return link == Link::Iterate || link == Link::Send; }
    bool gives_result() const { return link != Link::Discard && link != Link::Truth; }
    decltype(Continuation::resume) resume_function() const;
    OnReturn on_return() const;
    int32_t offset_of(size_t index) const;  // From the address of the frame.

    const Scope* caller = nullptr;
    Code* code = nullptr;
    const Bytecode* bytecode = nullptr;
    std::byte* call_pc = nullptr;
    std::byte* return_pc = nullptr;
    uint16_t return_register = 0;
    uint64_t detail = 0;  // Of the continuation.
    uint16_t base = 0;    // Registers are indexed through all frames.
    uint8_t depth = 0;
    Link link = Link::Root;
    // The namespaces of the first function that ran here.
    mutable Dict* globals = nullptr;
    mutable Dict* builtins = nullptr;
};
inline constexpr size_t max_depth = 8;

// A Long is a Wide that has the dialect's wide type of int, whatever its size.
enum class VirtualKind : uint8_t { Tuple, Instance, Immutable, Wide, SignedWide, Long, SignedLong, Complex };

// What holds at a point of a trace, beside the registers.
struct Position {
    std::byte* pc = nullptr;
    const Scope* scope = nullptr;
    uint8_t real_frames = 1;    // The outermost ones. The others have not been pushed.
    uint8_t known_globals = 0;  // One bit for each depth whose function has the scope's globals.
    uint8_t known_builtins = 0;
    bool has_room = false;     // For max_depth more frames.
    bool has_arrived = false;  // It is too late to merge with other paths at this instruction.
};

struct Snapshot {
    enum class From : uint8_t { Frame, Nowhere, Word, Real, Constant, Virtual };

    struct Entry {
        uint16_t index;    // Of the register, or of the virtual object that it is a field of.
        uint8_t position;  // Among the values, constants or virtuals.
        From from : 3;     // Nowhere: a dead temporary.
        bool is_owned : 1;
        bool is_stored : 1;
        bool may_point : 1;  // The frame may still have a pointer here.
        Fact fact;
    };
    struct Object {
        VirtualKind kind;
        uint8_t bit_count;  // Of a wide int.
        Shape* shape;
    };

    Position position;
    // A register that is not listed is in its frame, or dead if it is a temporary. In a frame that has not been pushed
    // it is empty.
    std::vector<Entry> registers;
    std::vector<Entry> fields;
    std::vector<Object> virtuals;
    std::vector<uint64_t> constants;
};

// clang-format off
#define PYCORE_REASONS(X)                                                                                      \
    X(Entry, "entry") X(Loop, "loop") X(Join, "join") X(Unfinished, "unfinished") X(Branch, "branch")          \
    X(Type, "type") X(Shape, "shape") X(Range, "range") X(Callee, "callee") X(Global, "global")                \
    X(Lookup, "lookup") X(Iterator, "iterator") X(Frame, "frame")                                              \
    X(Attention, "attention") X(Raise, "exception") X(Forced, "forced")
// clang-format on

// Why a site exists. No trace starts from Attention or those after it.
enum class Reason : uint8_t {
#define PYCORE_ENUMERATOR(name, text) name,
    PYCORE_REASONS(PYCORE_ENUMERATOR)
#undef PYCORE_ENUMERATOR
        Count,
};
const char* name_of(Reason reason);

struct Site {
    struct Unit* unit = nullptr;
    std::shared_ptr<const Snapshot> snapshot;
    std::vector<Location> locations;  // Of the snapshot's values.
    std::vector<std::byte*> jumps;    // Those that lead to the stub, and should lead to the code once there is some.

    std::byte* code = nullptr;
    std::byte* finished_pc = nullptr;  // The instruction whose finalizers may be waiting.
    Heat heat;
    Reason reason = Reason::Entry;
    uint8_t retries = 0;     // How many traces before it failed a guard at this same instruction.
    uint8_t generation = 0;  // How many exits lie between it and an entry or loop.
    bool is_closed = false;  // It is being recorded from, or never will be.
};

// The traces whose outermost frame runs one code object. Only they jump to each other, and they are discarded together.
struct Unit : UnitStatus {
    const Scope* scope_for(const Scope& wanted);
    uint16_t number_of(Shape& shape);

    Code* code = nullptr;
    std::deque<Scope> scopes;
    std::vector<Shape*> shapes{nullptr};
    std::vector<std::unique_ptr<Site>> sites;
    std::map<std::pair<const Scope*, std::byte*>, std::vector<Site*>> versions;
    std::vector<std::byte*> entries;
    std::vector<std::span<std::byte>> traces;
    std::unordered_set<const Object*> watched;
    std::vector<std::shared_ptr<const Bytecode>> bytecodes;
};

// Brings the interpreter's state up to the snapshot, given the contents of every location. Sets a bit in `boxed` for
// each raw float that did not fit in a word.
void catch_up(Thread& thread, const Site& site, const uint64_t* locations, std::bitset<256>& boxed);

}  // namespace pycore::jit
