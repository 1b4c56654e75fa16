// Appends to a trace, folding constants and leaving out what has been computed, loaded or checked already.
#pragma once

#include <bit>
#include <initializer_list>
#include <optional>
#include <span>

#include "lir.h"

namespace pycore::jit {

// Places in different regions are never the same. Nor, but among items, are those at different offsets.
enum class Region : uint8_t {
    Fixed,     // Never changes.
    Volatile,  // Loaded afresh each time.
    Member,
    Item,
    Variable,  // Of a module or class, at a constant address.
};

struct Place {
    Id base;
    int32_t offset;
    Region region = Region::Member;
    uint8_t width = 8;
    Id index = 0;
};

class Builder {
public:
    Builder(Trace& trace, bool shares_work) : trace_{trace}, shares_work_{shares_work} {}

    const Node& operator[](Id id) const { return trace_.nodes[id]; }
    size_t size() const { return trace_.nodes.size(); }
    bool is_constant(Id id) const { return (*this)[id].op == Op::Constant; }
    bool is_float(Id id) const { return has((*this)[id].op, Real); }
    int64_t number(Id constant) const { return static_cast<int64_t>((*this)[constant].bits); }

    Id append(const Node& node);
    Id append(Node node, std::span<const Id> list);
    Id constant(int64_t bits) { return shared({.op = Op::Constant, .bits = static_cast<uint64_t>(bits)}); }
    Id address(const void* pointer) { return constant(reinterpret_cast<int64_t>(pointer)); }
    Id real(double number) { return shared({.op = Op::FloatConstant, .bits = std::bit_cast<uint64_t>(number)}); }
    Id thread() { return shared({.op = Op::CurrentThread}); }
    Id scratch(int32_t offset = 0) { return shared({.op = Op::Scratch, .offset = offset}); }

    Id apply(Op op, Id a, Id b = 0, Id c = 0);
    Id with(Op op, Id a, int64_t b) { return apply(op, a, constant(b)); }
    Id compare(Condition condition, Id a, Id b);
    Id negate(Id flag);

    Id load(const Place& place);
    void store(const Place& place, Id value);
    void initialize(const Place& place, Id value);  // Of a new object, which no other place can be.
    void forget(const Place& place);                // And every place that may be the same.
    void forget_loads();
    // Nothing is kept across a call that may run anything: loading it again costs no more than saving it.
    void forget_all();

    // The check as a node, or nothing if it is known to pass. The caller adds the exit.
    std::optional<Node> check(Condition condition, Id a, Id b);
    // The result of an earlier node that is the same but for its exit, or 0.
    Id find(Node node) const;
    void remember(Node node, Id id);

private:
    struct KnownLoad {
        Place place;
        Id value;
    };

    Id shared(const Node& node);
    Id simplify(Op op, Id a, Id b, Id c);
    size_t bucket_of(const Node& node) const;

    Trace& trace_;
    bool shares_work_;
    std::vector<KnownLoad> loads_;
    Id buckets_[512]{};  // A cache: a collision only costs a repeated node.
};

}  // namespace pycore::jit
