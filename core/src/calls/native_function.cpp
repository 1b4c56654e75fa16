// Making native function objects, and reading the defaults out of their signatures.
#include "calls/binder.h"
#include "pycore/bytes.h"
#include "pycore/number.h"
#include "pycore/signature.h"
#include "pycore/str.h"

namespace pycore {
namespace {

std::string unquoted(std::string_view literal) {
    std::string text;
    for (size_t at = 1; at + 1 < literal.size(); ++at) {
        if (literal[at] != '\\') {
            text += literal[at];
            continue;
        }
        char escape = literal[++at];
        text += escape == 'n' ? '\n' : escape == 't' ? '\t' : escape == 'r' ? '\r' : escape == '0' ? '\0' : escape;
    }
    return text;
}

Result<Owned> read_default(Thread& thread, std::string_view text) {
    static constexpr std::pair<std::string_view, Value> constants[] = {{"", ParameterTable::required},
                                                                       {"<unset>", ParameterTable::unset},
                                                                       {"None", None},
                                                                       {"True", True},
                                                                       {"False", False}};
    for (auto [spelling, value] : constants) {
        if (text == spelling)
            return value;
    }
    if (text == "()")
        return Tuple::empty(thread);
    if (text == "sys.maxsize")
        return make_int(thread, INT64_MAX);
    if (text.starts_with('\''))
        return Str::from(thread, unquoted(text));
    if (text.starts_with("b'"))
        return Bytes::from(thread, unquoted(text.substr(1)));
    if (Owned integer = TRY(int_from_text(thread, text, 0)))
        return integer;
    if (double number; float_from_text(text, number))
        return make_float(thread, number);
    return thread.raise(Exc::SystemError, "a native function's signature has a malformed default: {}", text);
}

PYCORE_INLINE Ref<NativeFunction> make_native(Thread& thread, Kind kind, const MethodDef& def) {
    Ref<NativeFunction> function = construct_in<NativeFunction>(allocate(thread, *thread.type(kind).instance_shape));
    function->def = &def;
    function->module_name = None;
    return function;
}

}  // namespace

Result<void> ParameterTable::read(Thread& thread, NativeFunction& function) {
    const Signature& signature = function.def->signature;
    Ref<Tuple> table = TRY(Tuple::with_length(thread, 2 * signature.count));
    size_t position = 0;
    for (ParameterReader part{function.def->text}; part.next();) {
        bool is_rest = *part.start == '*' && part.name() != "*" && position == signature.rest_position;
        if (!is_rest && (*part.start == '/' || *part.start == '*'))
            continue;
        table->items()[position] = is_rest ? Owned{unset} : TRY(read_default(thread, part.default_text()));
        table->items()[signature.count + position++] = intern(thread, part.name());
    }
    function.parameters = std::move(table);
    return {};
}

Ref<NativeFunction> NativeFunction::create(Thread& thread, const MethodDef& def, Value self, Value module_name) {
    Ref<NativeFunction> function = make_native(thread, Kind::NativeFunction, def);
    function->self = self;
    function->module_name = module_name;
    function->passes_self = def.signature.has_self;
    return function;
}

Ref<NativeFunction> NativeFunction::create_method(Thread& thread, const MethodDef& def, Type& owner) {
    bool is_new = def.name() == "__new__";
    Kind kind = is_new || def.binding == MethodDef::Binding::Static ? Kind::NativeFunction
                : def.binding == MethodDef::Binding::Class          ? Kind::NativeClassMethod
                                                                    : Kind::NativeMethod;
    Ref<NativeFunction> method = make_native(thread, kind, def);
    method->owner = owner;
    if (is_new)
        method->self = owner;
    if (is_constructor(def))
        note_constructor(thread, def, owner);
    return method;
}

Ref<NativeFunction> NativeFunction::bound_to(Thread& thread, Value receiver) {
    // Read the defaults here, or else every bound copy would. If that fails, so will the call.
    if (!parameters && def->signature.required != def->signature.count && ParameterTable::of(thread, *this).failed())
        thread.exception = nullptr;
    Ref<NativeFunction> bound = make_native(thread, Kind::NativeFunction, *def);
    new (&bound->self) Owned{receiver};
    new (&bound->owner) Ref<Type>{owner};
    new (&bound->parameters) Ref<Tuple>{parameters};
    bound->passes_self = true;
    return bound;
}

// In the form that `inspect` reads, where `$` marks the parameter that a bound function has already received.
Result<Owned> text_signature(Thread& thread, const NativeFunction& function) {
    const MethodDef& def = *function.def;
    if (def.name() == "__new__")
        return Str::from(thread, "($type, *args, **kwargs)");
    std::string text = "(";
    bool needs_slash = def.signature.has_self ? def.signature.positional_only == 1
                                              : std::string_view{def.text}.find(", /") == std::string_view::npos;
    bool has_receiver = def.signature.has_self || !function.owner;
    ParameterReader part{def.text};
    if (has_receiver) {
        text += !def.signature.has_self ? "$module" : def.binding == MethodDef::Binding::Class ? "$type" : "$self";
        text += needs_slash ? ", /" : "";
    }
    if (def.signature.has_self)
        part.next();
    while (part.next()) {
        if (*part.start == '/' && needs_slash)
            continue;
        text.append(text.size() > 1 ? ", " : "").append(part.name());
        if (part.equals)
            text.append("=").append(part.default_text() == "<unset>" ? "<unrepresentable>" : part.default_text());
    }
    return Str::from(thread, text + ")");
}

}  // namespace pycore
