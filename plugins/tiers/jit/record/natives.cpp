// Calls of built-in functions and types. A few are done in line. Some more are known to run no Python code on plain
// arguments, and are called with the trace's state as it is. The rest may do anything.
#include <algorithm>
#include <cmath>

#include "pycore/class_checks.h"
#include "pycore/continuations.h"
#include "pycore/interpreter.h"
#include "pycore/native_defaults.h"
#include "pycore/semantics.h"
#include "recorder.h"

namespace pycore::jit {
namespace {

// One letter for each argument, after any self. The last stands for the rest.
//   i  an int or None    n  an int or a float    s  a str, an int or None
//   c  a built-in container, whose items are only moved    a  anything, which is only moved
struct QuietGroup {
    std::string_view owner;  // A type or a module.
    std::string_view names;
    std::string_view classes;
};
constexpr QuietGroup quiet_groups[] = {
    {"str",
     "split rsplit strip lstrip rstrip startswith endswith find rfind index count replace lower upper partition "
     "rpartition isdigit isalpha isalnum isspace isupper islower splitlines ljust rjust center zfill title capitalize "
     "removeprefix removesuffix",
     "s"},
    {"str", "join", "c"},
    {"list", "pop copy reverse clear", "i"},
    {"list", "insert", "ia"},
    {"list", "extend", "c"},
    {"dict", "keys values items copy", "i"},
    {"int", "bit_length bit_count", "i"},
    {"bytearray", "append", "i"},
    {"collections.deque", "append appendleft pop popleft", "a"},
    {"_random.Random", "random getrandbits", "i"},
    {"builtins", "divmod round pow", "n"},
    {"math", "hypot gcd isqrt atan2 log pow fmod copysign isnan isinf isfinite radians degrees trunc", "n"},
};

struct RealFunction {
    std::string_view name;
    double (*function)(double);
};
constexpr RealFunction real_functions[] = {{"sin", ::sin},   {"cos", ::cos},   {"tan", ::tan},    {"exp", ::exp},
                                           {"log", ::log},   {"tanh", ::tanh}, {"atan", ::atan},  {"asin", ::asin},
                                           {"acos", ::acos}, {"log2", ::log2}, {"log10", ::log10}};

bool has_word(std::string_view words, std::string_view word) {
    for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
        if ((at == 0 || words[at - 1] == ' ') && (at + word.size() == words.size() || words[at + word.size()] == ' '))
            return true;
    }
    return false;
}

bool is_number(Value value) { return value.is_small_int() || value.is_small_float(); }
double number_of(Value value) {
    return value.is_small_int() ? static_cast<double>(value.as_small_int()) : value.as_small_float();
}
bool is_modest(Value value) { return value.is_small_float() && std::abs(value.as_small_float()) < 0x1p52; }

bool is_in_class(char letter, Value value) {
    if (letter == 'c') {
        return value.is_exact<List>() || value.is_exact<Tuple>() || value.is_exact<Str>() || value.is_exact<Range>() ||
               value.is_exact<Dict>() || value.is_exact<Set>();
    }
    if (letter == 'n')
        return is_number(value);
    return letter == 'a' || value.is_small_int() || value.is_none() || (letter == 's' && value.is_exact<Str>());
}

// The bundled type or module that it belongs to, or nothing.
std::string_view home_of(Thread& thread, const NativeFunction& function) {
    if (function.passes_self)
        return "";
    std::string_view home;
    if (function.owner)
        home = function.kind == Kind::NativeMethod ? std::string_view{function.owner->display_name} : "";
    else if (function.module_name.is_exact<Str>())
        home = function.module_name.as<Str>().bytes();
    const auto& replaced = thread.interpreter.variant().modules;
    if (!replaced.empty() && (function.owner || replaced.contains(std::string{home})))
        return "";
    return home == "__builtin__" ? "builtins" : home;
}

}  // namespace

bool Recorder::expect_plain(std::string_view classes, std::span<const Input> arguments) {
    auto letter = [&](size_t position) { return classes[std::min(position, classes.size() - 1)]; };
    for (size_t position = 0; position < arguments.size(); ++position) {
        if (!is_in_class(letter(position), arguments[position].seen))
            return false;
    }
    for (size_t position = 0; position < arguments.size(); ++position) {
        if (letter(position) != 'a')
            expect_kind(arguments[position]);
    }
    return true;
}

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
        Id text = expect_kind(only);
        if (!character_of(text)) {
            guard(Equal, length_of(only), 1, Reason::Range);
            text = unit_at(only, lir_.constant(0));
        }
        return lir_.apply(Op::Tag, character_of(text));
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

// Where range() makes a list, a loop needs only the numbers.
bool Recorder::loop_over_range(const Inputs& arguments, const Inputs& all) {
    const Bytecode::Point& next = state_.scope().bytecode->at(instruction_.next());
    if (arguments.empty() || next.instruction.opcode().name.view() != "GET_ITER" || is_replaced(thread_, next.opcode) ||
        !next.instruction.source().is_consumed || next.instruction.source().number != instruction_.result())
        return false;
    Id range = make_range(arguments);
    if (range) {
        // The interpreter, which runs it next, must make the same.
        thread_.frame->registers()[all[all.size() - arguments.size() - 1].source.number] = thread_.type(Kind::Range);
        give(range, all);
    }
    return range != 0;
}

// The built-in functions that come down to a special method or a generator.
bool Recorder::call_through_builtin(std::string_view name, const Inputs& arguments, const Inputs& all) {
    if (name == "range" && all[all.size() - arguments.size() - 1].source.is_consumed)
        return loop_over_range(arguments, all);
    if (arguments.size() != 1)
        return false;
    Inputs used_up{all.begin(), all.end() - 1};
    if (name == "len")
        return call_special(thread_.name<"__len__">(), arguments, Link::Length, 0, used_up);
    if (name == "next" && arguments[0].seen.is_exact<Generator>())
        return resume_generator(arguments[0], Link::Send, known(None), all);
    if (name != "next" && name != "abs")
        return false;
    return call_special(name == "next" ? next_method_name(thread_) : thread_.name<"__abs__">(), arguments, Link::Store,
                        0, used_up);
}

bool Recorder::call_native(Input& callee, const Inputs& arguments, const Inputs& all) {
    auto& function = callee.seen.as<NativeFunction>();
    bool is_method = function.kind == Kind::NativeMethod;
    if (is_method ? arguments.empty() || !has_type(thread_, arguments[0].seen, *function.owner)
                  : function.kind != Kind::NativeFunction || (function.owner && !function.passes_self))
        return false;
    if (function.passes_self)
        return call_bound_native(callee, arguments, all);
    if (!expect_same(callee) || (is_method && !expect_type(arguments[0])))
        return false;
    return call_definition(function, arguments, all);
}

// As `append = items.append` makes. Each is a new object, so the definition is what is checked.
bool Recorder::call_bound_native(const Input& callee, const Inputs& arguments, const Inputs& all) {
    auto& function = callee.seen.as<NativeFunction>();
    Value unbound = function.self
                        ? type_of(thread_, function.self).lookup(thread_, *intern(thread_, function.def->name()))
                        : Value{};
    if (!unbound.has_kind(Kind::NativeMethod) || unbound.as<NativeFunction>().def != function.def)
        return false;
    Id id = expect_kind(callee);
    guard(Equal, lir_.load(member(id, &NativeFunction::def, Region::Fixed)), lir_.address(function.def),
          Reason::Callee);
    Inputs with_self{{lir_.load(member(id, &NativeFunction::self, Region::Fixed)), function.self}};
    state_.anchor(with_self[0].id, id);
    with_self.insert(with_self.end(), arguments.begin(), arguments.end());
    return expect_type(with_self[0]) && call_definition(unbound.as<NativeFunction>(), with_self, all);
}

bool Recorder::call_definition(NativeFunction& function, const Inputs& arguments, const Inputs& all) {
    const MethodDef& def = *function.def;
    bool is_method = function.kind == Kind::NativeMethod;
    std::string_view home = options_.inlines_builtins ? home_of(thread_, function) : "";
    if (Id result = home == "builtins" ? inline_builtin(def.name(), arguments)
                    : home == "math"   ? inline_math(def.name(), arguments)
                                       : 0)
        return give(result, all);
    if (home == "builtins" && call_through_builtin(def.name(), arguments, all))
        return true;
    bool is_exact = is_method && &type_of(thread_, arguments[0].seen) == function.owner.get();
    if (!home.empty() && (is_exact || home == "dict") && inline_method(def.name(), arguments, all))
        return true;

    if (is_method != def.signature.has_self || def.signature.count > scratch_words)
        return false;
    if (!def.takes_exactly(arguments.size()) && !defaults_complete(function, arguments.size()))
        return false;
    Inputs bound = arguments;
    while (bound.size() < def.signature.count) {
        Value fallback = (*function.parameters)[std::ssize(bound)];
        bound.push_back(known(fallback == unset_parameter ? Value{} : fallback));
    }
    const auto* quiet = std::ranges::find_if(quiet_groups, [&](const QuietGroup& group) {
        return group.owner == home && has_word(group.names, def.name());
    });
    // With two kinds of string, join() may look for a codec, and the dialect's modules may be its own.
    bool may_differ = semantics(thread_).wide_str && (def.name() == "join" || (!is_method && home != "builtins"));
    if (quiet != std::end(quiet_groups) && !may_differ &&
        expect_plain(quiet->classes, std::span{arguments}.subspan(is_method))) {
        Id values = in_scratch(bound);
        return give(call_changing(call_of(def.thunk), {lir_.thread(), values, lir_.address(&def)}), all, true);
    }

    for (const Input& each : bound)
        word(each);
    state_.settle();
    lir_.store(member(state_.frame_address(), &Frame::pc, Region::Volatile), lir_.address(instruction_.pc()));
    Id values = in_scratch(bound);
    begin_opaque();
    Id result = call(call_of(def.thunk), {lir_.thread(), values, lir_.address(&def)});
    Id has_succeeded = lir_.append({.op = Op::Succeeded});
    end_opaque();
    expect_flag(has_succeeded, true, Reason::Raise);
    // It may have been written through f_locals.
    if (instruction_.result() < state_.scope().code->local_count)
        state_.forget(instruction_.result());
    return give(result, all, true);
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

bool Recorder::call_builtin_type(Input& callee, const Inputs& arguments, const Inputs& all) {
    auto& type = callee.seen.as<Type>();
    auto is = [&](Kind kind) { return &type == &thread_.type(kind); };
    if (!options_.inlines_builtins || arguments.empty() || arguments.size() > scratch_words || !expect_same(callee))
        return false;
    Id result = is(Kind::Range) ? make_range(arguments) : 0;
    if (const Input& only = arguments[0]; arguments.size() == 1) {
        if (is(Kind::Int) && (only.seen.is_small_int() || only.seen.is_bool()))
            result = int_of(only);
        else if (is(Kind::Int) && is_modest(only.seen))
            result = lir_.apply(Op::Tag, truncated(real_of(only)));
        else if (is(Kind::Float) && is_number(only.seen))
            result = only.seen.is_small_int() ? real_of(only) : expect_tag(only);
        else if (Id flag = is(Kind::Bool) ? truth_of(only) : 0)
            result = lir_.apply(Op::Boolean, flag);
        else if (is(Kind::Type) && !type_of(thread_, only.seen).has(HasOwnModel) && expect_type(only))
            result = bits(type_of(thread_, only.seen));
    }
    if (is(Kind::Complex) && arguments.size() == 2 && is_number(arguments[0].seen) && is_number(arguments[1].seen))
        result = make_complex(real_of(arguments[0]), real_of(arguments[1]));
    if (result)
        return give(result, all);

    std::string_view name = type.display_name;
    std::string_view classes = is(Kind::List) || is(Kind::Tuple) || name == "zip" || name == "reversed" ? "c"
                               : name == "enumerate"                                                    ? "ci"
                               : arguments.size() > 1                                                   ? ""
                               : is(Kind::Str)                                                          ? "n"
                               : is(Kind::Int) || is(Kind::Float)                                       ? "s"
                                                                                                        : "";
    if (classes.empty() || !expect_plain(classes, arguments))
        return false;
    Id values = in_scratch(arguments);
    result = call_checked(call_of(runtime::construct),
                          {lir_.thread(), callee.id, values, lir_.constant(std::ssize(arguments))});
    return give(result, all, true);
}

}  // namespace pycore::jit
