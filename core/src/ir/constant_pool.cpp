#include <algorithm>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "pycore/ir_edit.h"
#include "pycore/number.h"
#include "pycore/set.h"

namespace pycore::ir {
namespace {

bool same_bits(double left, double right) { return std::bit_cast<uint64_t>(left) == std::bit_cast<uint64_t>(right); }

// Iteration order is visible, so it must agree too.
bool same_members(const Set& left, const Set& right) {
    if (left.length() != right.length())
        return false;
    size_t left_at = 0;
    size_t right_at = 0;
    while (const SetEntry* entry = left.next(left_at)) {
        if (!same_constant(entry->key, right.next(right_at)->key))
            return false;
    }
    return true;
}

// A dialect's wide ints and strings are constants too.
Kind constant_kind(const Object& object) {
    bool is_wide = (object.kind == Kind::Int || object.kind == Kind::Str) && !object.shape->type->has(IsClass);
    return is_wide ? object.kind : object.exact_kind;
}

size_t hash_constant(Value constant) {
    if (!constant.is_object())
        return constant.bits();
    switch (constant_kind(constant.object())) {
    case Kind::Str:
        return constant.as<Str>().hash();
    case Kind::Bytes:
        return hash_bytes(constant.as<Bytes>().view());
    case Kind::Int:
        return hash_int(constant);
    case Kind::Float:
        return std::bit_cast<uint64_t>(constant.as<Float>().value);
    case Kind::Complex:
        return std::bit_cast<uint64_t>(constant.as<Complex>().real) * 31 +
               std::bit_cast<uint64_t>(constant.as<Complex>().imag);
    case Kind::Tuple: {
        size_t hash = 1;
        for (Value item : constant.as<Tuple>())
            hash = hash * 1000003 + hash_constant(item);
        return hash;
    }
    case Kind::FrozenSet: {
        size_t hash = 2;
        for (size_t at = 0; const SetEntry* entry = constant.as<Set>().next(at);)
            hash = hash * 1000003 + entry->hash;
        return hash;
    }
    default:
        return constant.bits();
    }
}

}  // namespace

bool same_constant(Value left, Value right) {
    if (left == right)
        return true;
    if (!left.is_object() || !right.is_object() || left.object().shape->type != right.object().shape->type)
        return false;
    switch (constant_kind(left.object())) {
    case Kind::Str:
        return left.as<Str>().equals(right.as<Str>());
    case Kind::Bytes:
        return left.as<Bytes>().view() == right.as<Bytes>().view();
    case Kind::Int:
        return int_compare(left, right) == 0;
    case Kind::Float:  // Two NaNs are unequal even inside containers, unless they are one object.
        return left.as<Float>().value == right.as<Float>().value;
    case Kind::Complex: {
        const Complex& first = left.as<Complex>();
        const Complex& second = right.as<Complex>();
        return first.real == second.real && first.imag == second.imag && same_bits(first.real, second.real) &&
               same_bits(first.imag, second.imag);
    }
    case Kind::Tuple:
        return std::ranges::equal(left.as<Tuple>().values(), right.as<Tuple>().values(), same_constant);
    case Kind::FrozenSet:
        return same_members(left.as<Set>(), right.as<Set>());
    default:
        return false;
    }
}

struct ConstantPool::State {
    struct Hasher {
        size_t operator()(Value constant) const { return hash_constant(constant); }
    };
    struct Same {
        bool operator()(Value left, Value right) const { return same_constant(left, right); }
    };

    Thread& thread;
    boost::container::small_vector<Owned, 16> constants{};
    boost::unordered_flat_map<Value, uint32_t, Hasher, Same> numbers{};
};

ConstantPool::ConstantPool(Thread& thread) : state_{new State{thread}} {}
ConstantPool::~ConstantPool() = default;

Result<uint32_t> ConstantPool::add(Value constant) {
    auto [entry, is_new] = state_->numbers.try_emplace(constant, static_cast<uint32_t>(state_->constants.size()));
    if (is_new)
        state_->constants.emplace_back(constant);
    return entry->second;
}

Result<Ref<Tuple>> ConstantPool::finish() {
    return Tuple::from(state_->thread, borrow(state_->constants.data(), state_->constants.size()));
}

}  // namespace pycore::ir
