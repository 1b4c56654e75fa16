// Comparisons, identity and membership.
#include "pycore/classes.h"
#include "recorder.h"

namespace pycore::jit {
namespace {

constexpr Condition conditions[] = {Condition::Less,     Condition::LessEqual, Condition::Equal,
                                    Condition::NotEqual, Condition::Greater,   Condition::GreaterEqual};

bool is_equality(CompareOp op) { return op == CompareOp::Equal || op == CompareOp::NotEqual; }

bool is_exact_as_float(Value value) {
    return is_exact_float(value) || (value.is_small_int() && std::abs(value.as_small_int()) < int64_t{1} << 53);
}

}  // namespace

Id Recorder::compare_numbers(CompareOp op, const Input& left, const Input& right) {
    Condition condition = conditions[static_cast<size_t>(op)];
    if (is_small(left.seen) && is_small(right.seen)) {
        Id first = int_of(left);
        return lir_.compare(condition, first, int_of(right));
    }
    if (!is_exact_as_float(left.seen) || !is_exact_as_float(right.seen))
        return 0;
    expect_exact_in_float(left);
    expect_exact_in_float(right);
    Id first = real_of(left);
    Id second = real_of(right);
    // With a NaN, `a > b` is not the opposite of `a <= b`.
    if (op == CompareOp::Greater || op == CompareOp::GreaterEqual)
        return lir_.compare(op == CompareOp::Greater ? Less : LessEqual, second, first);
    return lir_.compare(condition, first, second);
}

// The code point of a string that is known to be one Latin-1 character, or nothing.
Id Recorder::character_of(Id text) {
    if (Value constant = state_.constant_value(text); constant.is_exact<Str>())
        return constant.as<Str>().length() == 1 && constant.as<Str>().width() == 1
                   ? lir_.constant(constant.as<Str>()[0])
                   : 0;
    const Node& node = lir_[text];
    bool is_from_table = node.op == Op::Load && lir_.is_constant(node.a) &&
                         lir_[node.a].bits == reinterpret_cast<uint64_t>(thread_.builtins.latin1_strs);
    return is_from_table ? node.b : 0;
}

Id Recorder::compare_strs(CompareOp op, const Input& left, const Input& right) {
    Condition condition = conditions[static_cast<size_t>(op)];
    Id first = expect_kind(left);
    Id second = expect_kind(right);
    if (character_of(first) && character_of(second))
        return lir_.compare(condition, character_of(first), character_of(second));
    if (!is_equality(op))
        return lir_.compare(condition, call(call_of(runtime::compare_strs), {first, second}), lir_.constant(0));
    if (lir_.is_constant(first))
        std::swap(first, second);
    Value constant = state_.constant_value(second);
    if (!constant || constant.as<Str>().width() != 1 || constant.as<Str>().length() > 8)
        return lir_.compare(opposite(condition), call(call_of(runtime::strs_are_equal), {first, second}),
                            lir_.constant(0));

    // Every string has room for one word, since objects are multiples of 16 bytes. What follows its end is masked off.
    std::string_view wanted = constant.as<Str>().bytes();
    uint64_t letters = 0;
    __builtin_memcpy(&letters, wanted.data(), wanted.size());
    auto mask = static_cast<int64_t>(wanted.empty() ? 0 : ~uint64_t{0} >> (64 - 8 * wanted.size()));
    Id text = lir_.with(Op::And, lir_.load({first, sizeof(Str), Region::Fixed}), mask);
    Id length = lir_.load(member(first, &Str::size, Region::Fixed));
    Id wider = lir_.with(Op::And, lir_.load(member(first, &ObjectHeader::spare, Region::Fixed)), 6);
    Id difference = lir_.apply(Op::Or, lir_.with(Op::Xor, text, static_cast<int64_t>(letters)),
                               lir_.apply(Op::Or, lir_.with(Op::Xor, length, std::ssize(wanted)), wider));
    return lir_.compare(condition, difference, lir_.constant(0));
}

// As 1 or 0.
Id Recorder::decided(Id verdict) {
    guard(NotEqual, verdict, bits(undecided), Reason::Lookup);
    return lir_.compare(Equal, verdict, bits(True));
}

bool Recorder::compare() {
    Input left = input();
    Input right = right_input();
    CompareOp op = instruction_.comparison();
    bool is_wide = left.seen.is<Int>() || right.seen.is<Int>() || state_.virtual_object(left.id) ||
                   state_.virtual_object(right.id);
    if (Id flag = is_wide ? compare_wide(op, left, right) : 0)
        return give_flag(flag, {left, right});
    if (Id flag = compare_numbers(op, left, right))
        return give_flag(flag, {left, right});
    if (left.seen.is_exact<Str>() && right.seen.is_exact<Str>())
        return give_flag(compare_strs(op, left, right), {left, right});
    if (left.seen.is_exact<Tuple>() && right.seen.is_exact<Tuple>() &&
        runtime::compare_plain_tuples(left.seen.as<Tuple>(), right.seen.as<Tuple>(), op) != undecided) {
        expect_kind(left);
        expect_kind(right);
        Id first = lookup_key(left);
        Id second = lookup_key(right, scratch_words / 2);
        Id verdict = call(call_of(runtime::compare_plain_tuples), {first, second, lir_.constant(static_cast<int>(op))});
        return give_flag(decided(verdict), {left, right});
    }
    auto by_identity = thread_.type(Kind::Object).slots.compare;
    auto is_plain = [&](Value value) { return type_of(thread_, value).slots.compare == by_identity; };
    if (is_equality(op) && is_plain(left.seen) && is_plain(right.seen) && expect_type(left) && expect_type(right)) {
        Id first = word(left);
        return give_flag(lir_.compare(conditions[static_cast<size_t>(op)], first, word(right)), {left, right});
    }
    return call_operator(Link::Compare, static_cast<uint16_t>(op), compare_method_name(thread_, op), left, right);
}

bool Recorder::is() {
    Input left = input(0);
    Input right = input(1);
    bool negates = instruction_.immediate() != 0;
    auto is_new = [&](const Input& each) {
        return state_.virtual_object(each.id) && state_.virtual_object(each.id)->shape;
    };
    if (is_new(left) || is_new(right))
        return give_flag(lir_.constant((left.id == right.id) != negates), {left, right});
    Id first = word(left);
    return give_flag(lir_.compare(negates ? NotEqual : Equal, first, word(right)), {left, right});
}

bool Recorder::contains() {
    Input item = input();
    Input container = right_input();
    Value seen = container.seen;
    Id flag = 0;
    if (seen.is<Dict>()) {
        Id found = expect_dict(container, &Slots::contains) ? look_up(container, item) : 0;
        flag = found ? lir_.compare(NotEqual, found, bits({})) : 0;
    } else if (seen.is_exact<Str>() && item.seen.is_exact<Str>()) {
        Id text = expect_kind(container);
        flag = call(call_of(runtime::str_contains), {text, expect_kind(item)});
    } else if (seen.is_exact<Set>() || seen.has_exact_kind(Kind::FrozenSet)) {
        if (contains_plainly(thread_, seen.as<Set>(), item.seen) != undecided) {
            Id set = expect_kind(container);
            flag = decided(call(call_of(contains_plainly), {lir_.thread(), set, lookup_key(item)}));
        }
    } else if ((seen.is_exact<List>() || seen.is_exact<Tuple>()) &&
               runtime::sequence_contains(seen, item.seen) != undecided) {
        expect_kind(container);
        Id items = lookup_key(container, scratch_words / 2);
        flag = decided(call(call_of(runtime::sequence_contains), {items, lookup_key(item)}));
    }
    if (!flag)
        return call_special(thread_.name<"__contains__">(), {container, item}, Link::Membership,
                            instruction_.immediate() != 0);
    return give_flag(instruction_.immediate() ? lir_.negate(flag) : flag, {item, container});
}

}  // namespace pycore::jit
