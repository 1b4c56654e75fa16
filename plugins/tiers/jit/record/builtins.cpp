// The built-in functions and methods whose work is done in line.
#include "builtins.h"

#include "pycore/class_checks.h"
#include "pycore/semantics.h"
#include "recorder.h"

namespace pycore::jit {
namespace {

struct CharacterTests : std::map<const MethodDef*, std::array<uint8_t, 256>> {};

struct RealFunction {
    std::string_view name;
    double (*function)(double);
};

constexpr RealFunction real_functions[] = {{"sin", ::sin},   {"cos", ::cos},   {"tan", ::tan},    {"exp", ::exp},
                                           {"log", ::log},   {"tanh", ::tanh}, {"atan", ::atan},  {"asin", ::asin},
                                           {"acos", ::acos}, {"log2", ::log2}, {"log10", ::log10}};

double number_of(Value value) {
    return value.is_small_int() ? static_cast<double>(value.as_small_int()) : value.as_small_float();
}

}  // namespace

Id Recorder::extreme(CompareOp beats, const Inputs& arguments) {
    auto all_are = [&](auto test) { return std::ranges::all_of(arguments, test, &Input::seen); };
    if (arguments.size() < 2 || !all_are(is_number))
        return 0;
    Input best = arguments[0];
    bool are_ints = all_are(&Value::is_small_int);
    for (const Input& next : std::span{arguments}.subspan(1)) {
        Id wins = compare_numbers(beats, next, best);
        if (!wins)
            return 0;
        bool has_won = are_ints ? holds(beats, next.seen.as_small_int(), best.seen.as_small_int())
                                : holds(beats, number_of(next.seen), number_of(best.seen));
        if (are_ints) {
            Id chosen = lir_.apply(Op::Select, wins, state_.resolve(next.id), state_.resolve(best.id));
            best = {state_.learn(chosen, {Tag::Int}), has_won ? next.seen : best.seen};
        } else {
            expect_flag(wins, has_won, Reason::Branch);
            best = has_won ? next : best;
        }
    }
    return best.id;
}

Id Recorder::is_instance_of(const Input& value, const Input& classes) {
    constexpr size_t most_classes = 8;
    Inputs candidates{classes};
    if (classes.seen.is_exact<Tuple>() && classes.seen.as<Tuple>().values().size() <= most_classes) {
        candidates.clear();
        guard(Equal, length_of(classes), classes.seen.as<Tuple>().length(), Reason::Range);
        for (Index position = 0; position < classes.seen.as<Tuple>().length(); ++position)
            candidates.push_back(item_of(classes, lir_.constant(position), position));
    }
    const Type& type = type_of(thread_, value.seen);
    bool is_one = false;
    for (Input& candidate : candidates) {
        bool has_own_model = candidate.seen.is<Type>() && candidate.seen.as<Type>().has(HasOwnModel);
        if ((!candidate.seen.is_exact<Type>() && !has_own_model) || !expect_same(candidate))
            return 0;
        is_one |= type.is_subtype_of(candidate.seen.as<Type>()) || candidate.seen == thread_.type(Kind::Object);
    }
    if (!is_one && !reports_real_class(thread_, type))
        return 0;
    if (state_.retries < 3 || candidates.size() != 1)
        return expect_type(value) ? lir_.constant(is_one) : 0;
    return decided(call(call_of(runtime::has_class), {lir_.thread(), word(value), candidates[0].id}));
}

Id Recorder::inline_builtin(std::string_view name, const Inputs& arguments) {
    if (name == "min" || name == "max")
        return extreme(name == "min" ? CompareOp::Less : CompareOp::Greater, arguments);
    if (name == "isinstance" && arguments.size() == 2) {
        Id flag = is_instance_of(arguments[0], arguments[1]);
        return flag ? lir_.apply(Op::Boolean, flag) : 0;
    }
    if (name == "divmod" && arguments.size() == 2 && arguments[0].seen.is_small_int() &&
        arguments[1].seen.is_small_int() && arguments[1].seen.as_small_int() > 0) {
        Id quotient = int_arithmetic(BinaryOp::FloorDivide, arguments[0], arguments[1]);
        return make_tuple({{quotient}, {int_arithmetic(BinaryOp::Modulo, arguments[0], arguments[1])}});
    }
    if (arguments.size() != 1)
        return 0;
    const Input& only = arguments[0];
    if (name == "len") {
        Id length = length_of(only);
        return length ? lir_.apply(Op::Tag, length) : 0;
    }
    if (name == "chr" && only.seen.is_small_int() && static_cast<uint64_t>(only.seen.as_small_int()) <= UINT8_MAX) {
        Id code_point = lir_.apply(Op::Untag, int_of(only));
        guard(Below, code_point, UINT8_MAX + 1, Reason::Range);
        return character(code_point);
    }
    if (name == "ord" && only.seen.is_exact<Str>() && only.seen.as<Str>().bytes().size() == 1) {
        return lir_.apply(Op::Tag, code_point_of(only));
    }
    return name == "abs" ? absolute(only) : 0;
}

Id Recorder::inline_math(std::string_view name, const Inputs& arguments) {
    if (arguments.size() != 1 || !is_number(arguments[0].seen))
        return 0;
    const Input& only = arguments[0];
    if (name == "sqrt" && number_of(only.seen) >= 0) {
        guard(LessEqual, lir_.real(0), real_of(only), Reason::Range);
        return lir_.apply(Op::SquareRoot, real_of(only));
    }
    if (name == "fabs" && only.seen.is_small_float())
        return absolute(only);
    if ((name == "floor" || name == "ceil") && is_modest(only.seen) && !semantics(thread_).wide_int) {
        Id real = real_of(only);
        Id whole = truncated(real);
        Id rounded = lir_.apply(Op::ToFloat, whole);
        return lir_.apply(Op::Tag, name == "floor" ? lir_.apply(Op::Subtract, whole, lir_.compare(Less, real, rounded))
                                                   : lir_.apply(Op::Add, whole, lir_.compare(Less, rounded, real)));
    }
    const auto* found = std::ranges::find(real_functions, name, &RealFunction::name);
    if (found == std::end(real_functions) || !std::isfinite(found->function(number_of(only.seen))))
        return 0;
    // Every error gives an infinity or a NaN.
    Id result = call(call_of(found->function, Op::FloatCall), {real_of(only)});
    expect_finite(result);
    return result;
}

// `c.isdigit()` and the like on one Latin-1 character, from a table of the method's own answers.
Id Recorder::test_character(const MethodDef& def, const Input& text) {
    if (!has_word("isdigit isalpha isalnum isspace isupper islower", def.name()) ||
        text.seen.as<Str>().bytes().size() != 1)
        return 0;
    auto [table, is_new] = thread_.state<CharacterTests>().try_emplace(&def);
    for (size_t code_point = 0; is_new && code_point < table->second.size(); ++code_point) {
        Value character = *thread_.builtins.latin1_strs[code_point];
        table->second[code_point] = def.thunk(thread_, &character, def).take() == True;
    }
    return lir_.apply(Op::Boolean,
                      lir_.load({lir_.address(table->second.data()), 0, Region::Fixed, 1, code_point_of(text)}));
}

// Of a string that is one Latin-1 character now.
Id Recorder::code_point_of(const Input& text) {
    if (Id known_already = character_of(expect_kind(text)))
        return known_already;
    guard(Equal, length_of(text), 1, Reason::Range);
    return character_of(unit_at(text, lir_.constant(0)));
}

// The first argument has been checked to be exactly of the method's own type.
bool Recorder::inline_method(std::string_view name, const Inputs& arguments, const Inputs& all) {
    const Input& self = arguments[0];
    if (self.seen.is<List>() && name == "append" && arguments.size() == 2) {
        append(self, arguments[1]);
        return give(bits(None), std::span{all}.first(all.size() - 1));
    }
    if (self.seen.is<List>() && name == "pop" && arguments.size() == 1 && self.seen.as<List>().length() > 0) {
        // Storage is given back only from lists much larger than they need be.
        constexpr int small_capacity = 64;
        Id size = length_of(self);
        Id capacity = lir_.load(member(word(self), &List::capacity, Region::Volatile));
        const auto& list = self.seen.as<List>();
        if (list.capacity > small_capacity + 4 * list.size)
            return false;
        guard(Greater, size, 0, Reason::Range);
        guard(LessEqual, capacity, lir_.with(Op::Add, lir_.with(Op::ShiftLeft, size, 2), small_capacity),
              Reason::Range);
        Id last = lir_.with(Op::Subtract, size, 1);
        Id item = item_of(self, last, list.size - 1).id;
        lir_.store(member(word(self), &List::size), last);
        return give(item, all, true);
    }
    if (self.seen.is<Generator>() && name == "send" && arguments.size() == 2)
        return resume_generator(self, Link::Send, arguments[1], {all.begin(), all.end() - 1});
    if (self.seen.is<Set>() && name == "add" && arguments.size() == 2)
        return add_to_set(self, arguments[1]) && give(bits(None), all);
    if (self.seen.is<Dict>() && name == "get" && (arguments.size() == 2 || arguments.size() == 3)) {
        Id found = look_up(self, arguments[1]);
        if (!found)
            return false;
        Input fallback = arguments.size() == 3 ? arguments[2] : known(None);
        return give(lir_.apply(Op::Select, lir_.compare(Equal, found, bits({})), word(fallback), found), all);
    }
    return false;
}

Id Recorder::make_range(const Inputs& arguments) {
    auto is_modest_int = [](Value value) {
        return value.is_small_int() && std::abs(value.as_small_int()) < int64_t{1} << 53;
    };
    Input start = arguments.size() > 1 ? arguments[0] : known(Value::small_int(0));
    Input step = arguments.size() > 2 ? arguments[2] : known(Value::small_int(1));
    if (arguments.size() > 3 || !std::ranges::all_of(arguments, is_modest_int, &Input::seen) ||
        step.seen.as_small_int() == 0)
        return 0;
    Input stop = arguments[arguments.size() > 1];
    Id first = int_of(start), last = int_of(stop), stride = int_of(step);
    Id zero = bits(Value::small_int(0));
    bool goes_up = step.seen.as_small_int() > 0;
    guard(goes_up ? Greater : Less, stride, zero, Reason::Range);
    auto minus = [&](Id left, Id right) {
        return right == zero ? left : state_.exactly(Op::SubtractExactly, left, lir_.with(Op::Subtract, right, 1));
    };
    Id length = goes_up ? minus(last, first) : minus(first, last);
    if (!lir_.is_constant(stride) || std::abs(step.seen.as_small_int()) != 1) {
        // One more than the floor of (distance - 1) / |step|.
        Id quotient =
            divide_ints(false, minus(length, bits(Value::small_int(1))), goes_up ? stride : minus(zero, stride), true);
        length = lir_.with(Op::Add, quotient, 2);
    }
    length = state_.learn(lir_.apply(Op::Select, lir_.compare(Less, length, zero), zero, length), {Tag::Int});
    return make_immutable(Kind::Range, {{first}, {last}, {stride}, {length}});
}

}  // namespace pycore::jit
