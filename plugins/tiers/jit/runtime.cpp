#include "runtime.h"

#include "jit.h"
#include "pycore/class_checks.h"
#include "pycore/exception.h"
#include "pycore/items.h"
#include "pycore/semantics.h"
#include "pycore/str_comparison.h"
#include "pycore/tuple_building.h"

namespace pycore::jit::runtime {
namespace {

Owned make_signed_wide(Thread& thread, uint64_t low, uint64_t high) {
    return make_int(thread, static_cast<__int128>(static_cast<unsigned __int128>(high) << 64 | low));
}

Owned make_wide(Thread& thread, uint64_t low, uint64_t high) {
    if (high >> 63 == 0)
        return make_signed_wide(thread, low, high);
    const uint64_t words[] = {low, high};
    return int_from_bytes(thread, {reinterpret_cast<const char*>(words), sizeof words}, true, false).take();
}

template <Maker Make>
Owned make_long(Thread& thread, uint64_t low, uint64_t high) {
    return as_wide_int(thread, Make(thread, low, high)).take();
}

Owned make_complex(Thread& thread, uint64_t real, uint64_t imaginary) {
    return make<Complex>(thread, std::bit_cast<double>(real), std::bit_cast<double>(imaginary));
}

// As items_match(), which does not know of objects that are equal only to themselves.
Verdict match(Value left, Value right) {
    Verdict verdict = items_match(left, right);
    if (verdict != Verdict::Unknown) [[likely]]
        return verdict;
    Thread& thread = Thread::current();
    auto is_only_itself = [&](Value value) {
        return type_of(thread, value).slots.compare == thread.type(Kind::Object).slots.compare;
    };
    auto is_scalar = [&](Value value) { return !value.is_object() || value.is_exact<Str>(); };
    bool are_unlike = (is_only_itself(left) && (is_only_itself(right) || is_scalar(right))) ||
                      (is_only_itself(right) && is_scalar(left));
    return are_unlike ? Verdict::No : Verdict::Unknown;
}

}  // namespace

void finish_step(Thread& thread, Step& step) {
    if (step.flow == Flow::Miss)
        step.flow = step_after_miss(step.machine, step.end);
    if (step.flow == Flow::End) {
        thread.state<Jit>().end = static_cast<ChainEnd>(step.end.bits());
        step.machine.pc = nullptr;
    }
}

Object& allocate_object(Thread& thread, Shape& shape, size_t tuple_items) {
    if (tuple_items != 0)
        return *allocate_tuple(thread, static_cast<Index>(tuple_items)).take();  // It fits a block.
    Object& made = allocate(thread, shape);
    made.shape = &shape;
    shape.type->refcount -= shape.owns_type;
    return made;
}

Owned float_from_bits(Thread& thread, uint64_t bits) { return make_float(thread, std::bit_cast<double>(bits)); }

Maker maker_of(VirtualKind kind) {
    if (kind == VirtualKind::Long || kind == VirtualKind::SignedLong)
        return kind == VirtualKind::Long ? make_long<make_wide> : make_long<make_signed_wide>;
    return kind == VirtualKind::Complex ? make_complex : kind == VirtualKind::Wide ? make_wide : make_signed_wide;
}

uint64_t wide_remainder(uint64_t low, uint64_t high, uint64_t divisor) {
    return static_cast<uint64_t>((static_cast<unsigned __int128>(high) << 64 | low) % divisor);
}

Result<Owned> arithmetic(Thread& thread, BinaryOp op, Value left, Value right) {
    return is_exact_int(left) && is_exact_int(right) ? int_binary(thread, op, left, right)
                                                     : binary(thread, op, left, right);
}

void try_to_grow(Thread& thread, List& list) {
    if (list.reserve(thread, list.size + 1).failed())
        thread.take_exception();
}

Result<Owned> list_with_capacity(Thread& thread, Index capacity) { return List::with_capacity(thread, capacity); }

Result<Owned> make_dict(Thread& thread, const Value* keys_and_values, size_t count) {
    Ref<Dict> dict = TRY(Dict::with_capacity(thread, static_cast<Index>(count / 2)));
    for (size_t position = 0; position < count; position += 2)
        TRY(dict->set(thread, keys_and_values[position], keys_and_values[position + 1]));
    return dict;
}

Result<Owned> join_parts(Thread& thread, const Value* parts, size_t count) {
    return join(thread, *thread.builtins.empty_str, {parts, count});
}

Result<Owned> format_plain(Thread& thread, Value value, Value spec) {
    return format_field(thread, value, 0, spec.as_if<Str>());
}

Result<Owned> append_text(Thread& thread, Str& text, const Str& suffix) {
    Ref<Str> grown = Ref<Str>::adopt(&text);
    if (append(thread, grown, suffix).ok())
        return grown;
    grown.leak();
    return Raised{};
}

Result<Owned> construct(Thread& thread, Type& type, const Value* arguments, size_t count) {
    Args args{arguments, count};
    Owned made = type.slots.construct ? TRY(type.slots.construct(thread, type, args)) : Owned{};
    return made ? std::move(made) : call_type(thread, type, args);
}

Result<Owned> assign_item(Thread& thread, Value container, Value key, Value value) {
    TRY(container.object().shape->type->slots.set_item(thread, container, key, value));
    return None;
}

int64_t strs_are_equal(const Str& left, const Str& right) { return &left == &right || is_same_text(left, right); }
int64_t compare_strs(const Str& left, const Str& right) { return order_of_texts(left, right); }
int64_t str_contains(const Str& text, const Str& part) { return has_substring(text, part); }

int64_t has_name(Value dict_or_empty, const Str& name) {
    return dict_or_empty.is_object() && dict_or_empty.as<Dict>().find_name(name);
}

Value sequence_contains(Value list_or_tuple, Value item) {
    for (Value candidate : items_of(list_or_tuple)) {
        if (Verdict verdict = match(candidate, item); verdict != Verdict::No)
            return verdict == Verdict::Yes ? True : undecided;
    }
    return False;
}

Value compare_plain_tuples(const Tuple& left, const Tuple& right, CompareOp op) {
    for (Index position = 0; position < left.size && position < right.size; ++position) {
        Value first = left[position], second = right[position];
        Verdict verdict = match(first, second);
        if (verdict == Verdict::Yes)
            continue;
        if (verdict == Verdict::No && (op == CompareOp::Equal || op == CompareOp::NotEqual))
            return Value::boolean(op == CompareOp::NotEqual);
        if (first.is_small_int() && second.is_small_int())
            return Value::boolean(holds(op, first.as_small_int(), second.as_small_int()));
        if (first.is_small_float() && second.is_small_float())
            return Value::boolean(holds(op, first.as_small_float(), second.as_small_float()));
        if (first.is_exact<Str>() && second.is_exact<Str>())
            return Value::boolean(holds(op, first.as<Str>().compare(second.as<Str>()), 0));
        return undecided;
    }
    return Value::boolean(holds(op, left.size, right.size));
}

Value has_class(Thread& thread, Value value, const Type& type) {
    if (has_type(thread, value, type) || &type == &thread.type(Kind::Object))
        return True;
    const Type& actual = type_of(thread, value);
    return !actual.has(HasOwnModel) && reports_real_class(thread, actual) ? False : undecided;
}

}  // namespace pycore::jit::runtime
