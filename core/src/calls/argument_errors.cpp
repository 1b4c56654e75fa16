// The TypeErrors of native calls. CPython words them by the function's calling convention, which follows from its
// signature: no parameters, one positional-only, several positional-only, or some that take keywords.
#include <algorithm>

#include "calls/binder.h"
#include "pycore/codecs.h"
#include "pycore/convert.h"
#include "pycore/signature.h"
#include "pycore/spelling.h"

namespace pycore {
namespace {

struct Constructors {
    std::vector<std::pair<const MethodDef*, const Type*>> owners;
};

const char* plural(size_t count) { return count == 1 ? "" : "s"; }

// The counts of a signature, leaving out self.
struct Arity {
    explicit Arity(const Signature& signature)
        : first{signature.has_self}, required{signature.required - first}, positional{signature.positional - first},
          positional_only{signature.positional_only - first},
          named{signature.count - first - (signature.rest_position != Signature::absent)} {}

    bool takes_one_plainly() const { return named == 1 && positional_only == 1 && required == 1; }

    size_t first;
    size_t required;
    size_t positional;
    size_t positional_only;
    size_t named;
};

std::string short_name(const MethodDef& def, const Type* owner) {
    return owner && is_constructor(def) ? owner->name->utf8() : std::string{def.name()};
}

std::string full_name(const NativeFunction& function) {
    std::string name = short_name(*function.def, function.owner.get());
    if (function.owner)
        return is_constructor(*function.def) ? name : function.owner->qualified_name->utf8() + "." + name;
    const Str* module = function.module_name.as_if<Str>();
    return module && !module->equals("builtins") ? module->utf8() + "." + name : name;
}

Raised reject_positional_call(Thread& thread, const NativeFunction& function, Args args) {
    const MethodDef& def = *function.def;
    Arity arity{def.signature};
    if (args.names && !def.signature.takes_keywords)
        return thread.raise(Exc::TypeError, "{}() takes no keyword arguments", full_name(function));
    if (!is_constructor(def) && def.signature.rest_position == Signature::absent) {
        if (arity.named == 0)
            return thread.raise(Exc::TypeError, "{}() takes no arguments ({} given)", full_name(function), args.count);
        if (arity.takes_one_plainly())
            return thread.raise(Exc::TypeError, "{}() takes exactly one argument ({} given)", full_name(function),
                                args.count);
    }
    bool too_few = args.count < arity.required;
    bool is_exact = arity.required == arity.positional && !def.signature.takes_rest;
    size_t limit = too_few ? arity.required : arity.positional;
    return thread.raise(Exc::TypeError, "{} expected {}{} argument{}, got {}", short_name(def, function.owner.get()),
                        is_exact  ? ""
                        : too_few ? "at least "
                                  : "at most ",
                        limit, plural(limit), args.count);
}

Result<void> check_counts(Thread& thread, const std::string& name, const Signature& signature, Args args) {
    Arity arity{signature};
    size_t total = args.count + args.keyword_count();
    if (signature.rest_position == Signature::absent && total > arity.named)
        return thread.raise(Exc::TypeError, "{}() takes at most {} {}argument{} ({} given)", name, arity.named,
                            args.count == 0 ? "keyword " : "", plural(arity.named), total);
    if (!signature.takes_rest && args.count > arity.positional) {
        if (arity.positional == 0)
            return thread.raise(Exc::TypeError, "{}() takes no positional arguments", name);
        return thread.raise(Exc::TypeError, "{}() takes {} {} positional argument{} ({} given)", name,
                            arity.required < arity.positional ? "at most" : "exactly", arity.positional,
                            plural(arity.positional), args.count);
    }
    if (size_t least = std::min(arity.required, arity.positional_only); args.count < least)
        return thread.raise(Exc::TypeError, "{}() takes {} {} positional argument{} ({} given)", name,
                            least < arity.positional || signature.takes_rest ? "at least" : "exactly", least,
                            plural(least), args.count);
    return {};
}

bool has_keyword(Args args, const Str& name) {
    for (size_t keyword = 0; keyword < args.keyword_count(); ++keyword) {
        if (args.keyword_name(keyword).equals(name))
            return true;
    }
    return false;
}

Raised reject_keyword_call(Thread& thread, NativeFunction& function, Args args) {
    const Signature& signature = function.def->signature;
    std::string name = short_name(*function.def, function.owner.get());
    TRY(check_counts(thread, name, signature, args));
    ParameterTable table = TRY(ParameterTable::of(thread, function));
    size_t first = signature.has_self;
    size_t filled = std::min<size_t>(first + args.count, signature.positional);
    for (size_t position = filled; position < signature.count; ++position) {
        if (table.default_of(position) == ParameterTable::required && !has_keyword(args, table.name_of(position)))
            return thread.raise(Exc::TypeError, "{}() missing required argument '{}' (pos {})", name,
                                table.name_of(position), position - first + 1);
    }
    std::vector<Value> accepted;
    for (size_t position = signature.positional_only; position < signature.count; ++position) {
        if (position < filled && has_keyword(args, table.name_of(position)))
            return thread.raise(Exc::TypeError, "argument for {}() given by name ('{}') and position ({})", name,
                                table.name_of(position), position - first + 1);
        if (position != signature.rest_position)
            accepted.emplace_back(table.name_of(position));
    }
    for (size_t keyword = 0; keyword < args.keyword_count(); ++keyword) {
        const Str& given = args.keyword_name(keyword);
        if (std::ranges::any_of(accepted, [&](Value known) { return known.as<Str>().equals(given); }))
            continue;
        if (const Str* meant = closest_spelling(given, accepted))
            return thread.raise(Exc::TypeError, "{}() got an unexpected keyword argument '{}'. Did you mean '{}'?",
                                name, given, *meant);
        return thread.raise(Exc::TypeError, "{}() got an unexpected keyword argument '{}'", name, given);
    }
    return thread.raise(Exc::TypeError, "invalid keyword argument for {}()", name);
}

// "f() argument 2", "f() argument 'name'", or for the only one "f() argument".
std::string describe(Thread& thread, Parameter parameter) {
    const MethodDef& def = *parameter.def;
    const Type* owner = nullptr;
    for (auto [constructor, type] : thread.state<Constructors>().owners) {
        if (constructor == &def)
            owner = type;
    }
    std::string text = short_name(def, owner) + "() argument";
    Arity arity{def.signature};
    if (parameter.position < def.signature.positional_only) {
        bool is_alone = arity.takes_one_plainly() && !owner;
        return is_alone ? text : text + " " + std::to_string(parameter.position - arity.first + 1);
    }
    size_t position = 0;
    for (ParameterReader part{def.text}; part.next();) {
        if (*part.start == '/' || *part.start == '*')
            continue;
        position += position == def.signature.rest_position;
        if (position++ == parameter.position)
            return text + " '" + std::string{part.name()} + "'";
    }
    return text;
}

}  // namespace

void note_constructor(Thread& thread, const MethodDef& def, const Type& owner) {
    thread.state<Constructors>().owners.emplace_back(&def, &owner);
}

Raised reject_arguments(Thread& thread, NativeFunction& function, Args args) {
    Arity arity{function.def->signature};
    return arity.named == arity.positional_only ? reject_positional_call(thread, function, args)
                                                : reject_keyword_call(thread, function, args);
}

Raised Parameter::reject(Thread& thread, std::string_view expected, Value actual) const {
    std::string_view found = actual.is_none() ? "None" : std::string_view{type_of(thread, actual).display_name};
    return thread.raise(Exc::TypeError, "{} must be {}, not {}", def ? describe(thread, *this) : "attribute value",
                        expected, found);
}

Raised Parameter::reject(Thread& thread, const Type& expected, Value actual) const {
    return reject(thread, expected.display_name, actual);
}

Result<CodePoint> convert_code_point(Thread& thread, Value value, Parameter parameter) {
    if (!value.is<Str>() || value.as<Str>().length() != 1)
        return parameter.reject(thread, "a unicode character", value);
    return value.as<Str>()[0];
}

Result<std::string> convert_string(Thread& thread, Value value, Parameter parameter) {
    if (!value.is<Str>())
        return parameter.reject(thread, "str", value);
    const Str& text = value.as<Str>();
    std::string utf8 = text.is_ascii() ? std::string{text.bytes()} : TRY(to_utf8(thread, text));
    if (utf8.find('\0') != std::string::npos)
        return thread.raise(Exc::ValueError, "embedded null character");
    return utf8;
}

}  // namespace pycore
