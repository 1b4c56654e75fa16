// Calls of built-in functions and types. A few are done in line. Some more are known to run no Python code on plain
// arguments, and are called with the trace's state as it is. The rest may do anything.
#include <algorithm>

#include "builtins.h"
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
    {"builtins", "divmod round", "n"},
    {"math", "hypot gcd isqrt atan2 log pow fmod copysign isnan isinf isfinite radians degrees trunc", "n"},
};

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
    return call_special(name == "next" ? next_method_name(thread_) : thread_.name<"__abs__">(), arguments, Link::Unary,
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
    if (Id answer = home == "str" && arguments.size() == 1 && arguments[0].seen.is_exact<Str>()
                        ? test_character(def, arguments[0])
                        : 0)
        return give(answer, all);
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
    return give_opaquely(call_of(def.thunk), {lir_.thread(), in_scratch(bound), lir_.address(&def)}, all);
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
