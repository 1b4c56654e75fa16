#include "builder.h"

#include <algorithm>
#include <utility>

#include "pycore/value.h"

namespace pycore::jit {
namespace {

bool holds(Condition condition, int64_t a, int64_t b) {
    bool is_opposite = static_cast<unsigned>(condition) & 1;
    switch (is_opposite ? opposite(condition) : condition) {
    case Condition::Equal:
        return (a == b) != is_opposite;
    case Condition::Less:
        return (a < b) != is_opposite;
    case Condition::LessEqual:
        return (a <= b) != is_opposite;
    case Condition::Below:
        return (static_cast<uint64_t>(a) < static_cast<uint64_t>(b)) != is_opposite;
    default:
        return ((a & b) == 0) != is_opposite;
    }
}

std::optional<uint64_t> fold(Op op, uint64_t a, uint64_t b) {
    switch (op) {
    case Op::Add:
        return a + b;
    case Op::Subtract:
        return a - b;
    case Op::Multiply:
        return a * b;
    case Op::And:
        return a & b;
    case Op::Or:
        return a | b;
    case Op::Xor:
        return a ^ b;
    case Op::ShiftLeft:
        return a << (b & 63);
    case Op::ShiftRight:
        return static_cast<int64_t>(a) >> (b & 63);
    case Op::ShiftRightUnsigned:
        return a >> (b & 63);
    case Op::Tag:
        return a * 2 + 1;
    case Op::Untag:
        return static_cast<int64_t>(a) >> 1;
    case Op::Boolean:
        return Value::boolean(a != 0).bits();
    default:
        return {};
    }
}

bool is_commutative(Op op) {
    return op == Op::Add || op == Op::Multiply || op == Op::MultiplyHigh || op == Op::And || op == Op::Or ||
           op == Op::Xor;
}

bool is_same_place(const Place& left, const Place& right) {
    return left.base == right.base && left.offset == right.offset && left.index == right.index &&
           left.width == right.width;
}

Node without_exit(Node node) {
    if (has(node.op, Exits))
        node.bits = 0;
    return node;
}

}  // namespace

Id Builder::append(const Node& node) {
    trace_.nodes.push_back(node);
    return static_cast<Id>(size() - 1);
}

Id Builder::append(Node node, std::span<const Id> list) {
    node.offset = static_cast<int32_t>(trace_.lists.size());
    node.list_length = static_cast<uint8_t>(list.size());
    trace_.lists.insert(trace_.lists.end(), list.begin(), list.end());
    return append(node);
}

size_t Builder::bucket_of(const Node& node) const {
    uint64_t mixed =
        node.bits ^ (uint64_t{node.a} << 40 | uint64_t{node.b} << 24 | static_cast<uint64_t>(node.op) << 56);
    return (mixed + static_cast<uint32_t>(node.offset) * 7919U) * 0x9e3779b97f4a7c15U >> 55;
}

Id Builder::find(Node node) const {
    Id known = buckets_[bucket_of(node)];
    bool may_share = shares_work_ || node.op == Op::Constant;
    return may_share && without_exit((*this)[known]) == node ? known : 0;
}

void Builder::remember(Node node, Id id) { buckets_[bucket_of(without_exit(node))] = id; }

Id Builder::shared(const Node& node) {
    Id id = find(node);
    if (!id)
        remember(node, id = append(node));
    return id;
}

Id Builder::simplify(Op op, Id a, Id b, Id c) {
    Node left = (*this)[a];
    if (is_constant(a)) {
        if (op == Op::Select)
            return number(a) ? b : c;
        if (op == Op::ToFloat)
            return real(static_cast<double>(number(a)));
        if (std::optional<uint64_t> folded = !b || is_constant(b) ? fold(op, left.bits, (*this)[b].bits) : std::nullopt)
            return constant(static_cast<int64_t>(*folded));
    }
    if (op == Op::FloatToBits && left.op == Op::FloatConstant)
        return constant(static_cast<int64_t>(left.bits));
    if ((op == Op::BitsToFloat && left.op == Op::FloatToBits) ||
        (op == Op::FloatToBits && left.op == Op::BitsToFloat) || (op == Op::Tag && left.op == Op::Untag) ||
        (op == Op::Untag && left.op == Op::Tag))
        return left.a;
    if (!is_constant(b) || op == Op::Select)
        return 0;
    int64_t right = number(b);
    if (op == Op::Subtract)
        return with(Op::Add, a, static_cast<int64_t>(-static_cast<uint64_t>(right)));
    if (op == Op::Add && right == -1 && left.op == Op::Tag)
        return apply(Op::Add, left.a, left.a);
    if (op == Op::Add && left.op == Op::Add && is_constant(left.b))
        return apply(Op::Add, left.a, apply(Op::Add, left.b, b));
    if (right == 0)
        return op == Op::And || op == Op::Multiply || op == Op::MultiplyHigh ? b : fold(op, 0, 0) ? a : Id{0};
    return (op == Op::And && right == -1) || (op == Op::Multiply && right == 1) ? a : 0;
}

Id Builder::apply(Op op, Id a, Id b, Id c) {
    if (is_commutative(op) && is_constant(a))
        std::swap(a, b);
    Id simpler = simplify(op, a, b, c);
    return simpler ? simpler : shared({.op = op, .a = a, .b = b, .c = c});
}

Id Builder::compare(Condition condition, Id a, Id b) {
    if (is_float(a))
        return shared({.op = Op::FloatCompare, .condition = condition, .a = a, .b = b});
    if (is_constant(a) && is_constant(b))
        return constant(holds(condition, number(a), number(b)));
    if (a == b && condition < Condition::NoBits)
        return constant(holds(condition, 0, 0));
    return shared({.op = Op::Compare, .condition = condition, .a = a, .b = b});
}

Id Builder::negate(Id flag) {
    Node node = (*this)[flag];
    if (node.op == Op::Compare || node.op == Op::FloatCompare)
        return compare(opposite(node.condition), node.a, node.b);
    return compare(Condition::Equal, flag, constant(0));
}

std::optional<Node> Builder::check(Condition condition, Id a, Id b) {
    Node left = (*this)[a];
    bool tests_flag = is_constant(b) && number(b) == 0 && condition <= Condition::NotEqual;
    if (tests_flag && (left.op == Op::Compare || left.op == Op::FloatCompare))
        return check(condition == Condition::NotEqual ? left.condition : opposite(left.condition), left.a, left.b);
    if (is_constant(a) && is_constant(b) && holds(condition, number(a), number(b)))
        return {};
    Node guard{.op = is_float(a) ? Op::FloatGuard : Op::Guard, .condition = condition, .a = a, .b = b};
    return find(guard) ? std::nullopt : std::optional{guard};
}

Id Builder::load(const Place& given) {
    Place place = given;
    if (is_constant(place.index) && number(place.index) == static_cast<int16_t>(number(place.index)))
        place.offset += static_cast<int32_t>(number(std::exchange(place.index, 0)) * place.width);
    Node node{.op = Op::Load, .width = place.width, .a = place.base, .b = place.index, .offset = place.offset};
    if (place.region == Region::Fixed)
        return shared(node);
    if (place.region == Region::Volatile || !shares_work_)
        return append(node);
    for (const KnownLoad& known : loads_) {
        if (is_same_place(known.place, given))
            return known.value;
    }
    loads_.push_back({given, append(node)});
    return loads_.back().value;
}

void Builder::forget(const Place& place) {
    std::erase_if(loads_, [&](const KnownLoad& known) {
        if (known.place.region != place.region)
            return false;
        if (place.region == Region::Variable)
            return number(known.place.base) == number(place.base);
        return place.region == Region::Item || known.place.offset == place.offset;
    });
}

void Builder::store(const Place& place, Id value) {
    forget(place);
    initialize(place, value);
}

void Builder::initialize(const Place& place, Id value) {
    append(
        {.op = Op::Store, .width = place.width, .a = place.base, .b = place.index, .c = value, .offset = place.offset});
    if (place.region > Region::Volatile && place.width == 8)
        loads_.push_back({place, value});
}

void Builder::forget_loads() { loads_.clear(); }

void Builder::forget_all() {
    forget_loads();
    std::ranges::fill(buckets_, 0);
}

}  // namespace pycore::jit
