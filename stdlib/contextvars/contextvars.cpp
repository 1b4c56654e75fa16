// _contextvars. Copies of a context share one dict of variables until either is changed.
#include "pycore/api.h"
#include "pycore/classes.h"
#include "pycore/variable_context.h"

namespace pycore {
namespace {

struct Context : VariableContext {
    static const TypeSpec spec;
    explicit Context(Ref<Dict> shared) { values = std::move(shared); }
    void trace(Tracer& tracer) { tracer(values); }

    // Iterators and views hold the dict too, so they never see a change.
    Result<Dict*> values_to_change(Thread& thread) {
        if (values->refcount > 1)
            values = TRY(values->copy(thread));
        return values.get();
    }

    bool is_entered = false;
};

struct Variable : Object {
    static const TypeSpec spec;
    Variable(Value label, Value fallback) : name{label}, default_value{fallback} {}
    void trace(Tracer& tracer) { tracer(name, default_value); }

    Owned name;
    Owned default_value;  // Empty if it has none.
};

struct Token : Object {
    static const TypeSpec spec;
    Token(Context& where, Variable& changed, Value before) : context{where}, variable{changed}, old_value{before} {}
    void trace(Tracer& tracer) { tracer(context, variable, old_value); }

    Ref<Context> context;
    Ref<Variable> variable;
    Owned old_value;  // Empty if the variable was not set.
    bool is_used = false;
};

struct Missing : Object {
    static const TypeSpec spec;
};

Context& current_context(Thread& thread) {
    Owned& context = thread.details->context;
    if (!context)
        context = make<Context>(thread, make<Dict>(thread));
    return context.as<Context>();
}

Result<Owned> context_new(Thread& thread, Type&, Args args) {
    if (args.count > 0 || args.names)
        return thread.raise(Exc::TypeError, "Context() does not accept any arguments");
    return make<Context>(thread, make<Dict>(thread));
}

Owned context_copy(Thread& thread, Context& self) { return make<Context>(thread, self.values); }
Owned copy_context(Thread& thread) { return context_copy(thread, current_context(thread)); }

Result<Owned> context_run(Thread& thread, Context& self, Args args) {
    if (args.count == 0)
        return thread.raise(Exc::TypeError, "run() missing 1 required positional argument");
    if (self.is_entered)
        return thread.raise(Exc::RuntimeError, "cannot enter context: {} is already entered", Repr{self});
    Owned outer = std::exchange(thread.details->context, Owned{self});
    self.is_entered = true;
    Result<Owned> result = call_with(thread, args[0], args.without_first());
    self.is_entered = false;
    thread.details->context = std::move(outer);
    return result;
}

Result<Value> find_value(Thread& thread, Context& self, Value key) {
    if (!key.is<Variable>())
        return thread.raise(Exc::TypeError, "a ContextVar key was expected, got {}", Repr{key});
    return self.values->get(thread, key);
}

Result<Owned> context_get(Thread& thread, Context& self, Value key, Value fallback) {
    Value value = TRY(find_value(thread, self, key));
    return value ? value : fallback;
}

template <FixedString View>
Result<Owned> context_view(Thread& thread, Context& self) {
    return call_method(thread, Owned{self.values}, thread.name<View>());
}

void context_slots(Slots& slots) {
    slots.length = [](Thread&, Value self) -> Result<Index> { return self.as<Context>().values->length(); };
    slots.iter = [](Thread& thread, Value self) { return get_iterator(thread, self.as<Context>().values); };
    slots.contains = [](Thread& thread, Value self, Value key) -> Result<bool> {
        return !TRY(find_value(thread, self.as<Context>(), key)).is_empty();
    };
    slots.get_item = [](Thread& thread, Value self, Value key) -> Result<Owned> {
        if (Value value = TRY(find_value(thread, self.as<Context>(), key)))
            return value;
        return thread.raise_with(Exc::KeyError, key);
    };
    slots.compare = [](Thread& thread, Value self, Value other, CompareOp op) -> Result<Owned> {
        if (!other.is<Context>() || (op != CompareOp::Equal && op != CompareOp::NotEqual))
            return NotImplemented;
        return compare(thread, op, Owned{self.as<Context>().values}, Owned{other.as<Context>().values});
    };
}

constexpr MethodDef context_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", context_new>("Makes an empty context."),
    method<"copy(self, /)", context_copy>("Gives a context with the same values."),
    method<"get(self, key, default=None, /)", context_get>("Gives a variable's value here, or the default."),
    method<"items(self, /)", context_view<"items">>("Gives the pairs of variable and value."),
    method<"keys(self, /)", context_view<"keys">>("Gives the variables that are set."),
    method<"values(self, /)", context_view<"values">>("Gives their values."),
    method<"run(self, /, *args, **kwargs)", context_run>("Calls the first argument with the others, in this context."),
};

constinit const TypeSpec Context::spec{.name = "_contextvars.Context",
                                       .doc = "A mapping of context variables to their values.",
                                       .layout = &layout_of<Context>,
                                       .flags = WeaklyReferenceable | IsMapping,
                                       .methods = context_methods,
                                       .slots = context_slots};

Result<Owned> variable_new(Thread& thread, Type&, Value name, Value fallback) {
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "context variable name must be a str");
    TRY(hash(thread, name));
    return make<Variable>(thread, name, fallback);
}

Result<Owned> variable_get(Thread& thread, Variable& self, Value fallback) {
    for (Value value : {TRY(current_context(thread).values->get(thread, self)), fallback, self.default_value.get()}) {
        if (value)
            return value;
    }
    return thread.raise_with(Exc::LookupError, self);
}

Result<Owned> variable_set(Thread& thread, Variable& self, Value value) {
    Context& context = current_context(thread);
    Dict* values = TRY(context.values_to_change(thread));
    Ref<Token> token = make<Token>(thread, context, self, TRY(values->get(thread, self)));
    TRY(values->set(thread, self, value));
    return token;
}

Result<void> variable_reset(Thread& thread, Variable& self, Value argument) {
    Token* token = argument.as_if<Token>();
    if (!token)
        return thread.raise(Exc::TypeError, "expected an instance of Token, got {}", Repr{argument});
    if (token->is_used)
        return thread.raise(Exc::RuntimeError, "{} has already been used once", Repr{argument});
    if (token->variable.get() != &self)
        return thread.raise(Exc::ValueError, "{} was created by a different ContextVar", Repr{argument});
    if (token->context.get() != &current_context(thread))
        return thread.raise(Exc::ValueError, "{} was created in a different Context", Repr{argument});
    token->is_used = true;
    Dict* values = TRY(token->context->values_to_change(thread));
    if (token->old_value)
        return values->set(thread, self, token->old_value);
    if (!TRY(values->pop(thread, self)))
        return thread.raise_with(Exc::LookupError, self);
    return {};
}

Result<Ref<Str>> variable_repr(Thread& thread, Value variable) {
    auto& self = variable.as<Variable>();
    if (!self.default_value)
        return format_str(thread, "<ContextVar name={} at {}>", Repr{self.name}, address_of(self));
    return format_str(thread, "<ContextVar name={} default={} at {}>", Repr{self.name}, Repr{self.default_value},
                      address_of(self));
}

constexpr MethodDef variable_methods[] = {
    method<"__new__(cls, name, /, *, default=<unset>)", variable_new>("Makes a variable."),
    method<"get(self, default=<unset>, /)", variable_get>(
        "Gives the value in the current context, or else this default or the variable's own."),
    method<"set(self, value, /)", variable_set>("Sets the value in the current context, and gives a token to undo it."),
    method<"reset(self, token, /)", variable_reset>("Undoes the set() that gave the token."),
    generic_class_getitem,
};
constexpr PropertyDef variable_properties[] = {field<&Variable::name>("name")};

constinit const TypeSpec Variable::spec{.name = "_contextvars.ContextVar",
                                        .doc = "A variable that has its own value in each context.",
                                        .layout = &layout_of<Variable>,
                                        .methods = variable_methods,
                                        .properties = variable_properties,
                                        .slots = [](Slots& slots) { slots.repr = variable_repr; }};

Result<Owned> token_new(Thread& thread, Type&, Args) {
    return thread.raise(Exc::RuntimeError, "Tokens can only be created by ContextVars");
}

Value token_old_value(Thread& thread, Token& self) {
    return self.old_value ? self.old_value.get() : thread.type<Token>().lookup(thread, thread.name<"MISSING">());
}

Result<Ref<Str>> token_repr(Thread& thread, Value token) {
    auto& self = token.as<Token>();
    return format_str(thread, "<Token{} var={} at {}>", self.is_used ? " used" : "", Repr{self.variable},
                      address_of(self));
}

constexpr MethodDef token_methods[] = {method<"__new__(cls, /, *args, **kwargs)", token_new>("Refuses."),
                                       generic_class_getitem};
constexpr PropertyDef token_properties[] = {field<&Token::variable>("var"), property<token_old_value>("old_value")};

constinit const TypeSpec Token::spec{
    .name = "_contextvars.Token",
    .doc = "Remembers what a variable was before it was set.",
    .layout = &layout_of<Token>,
    .methods = token_methods,
    .properties = token_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = token_repr;
            slots.hash = unhashable;
        },
    .finish = [](Thread& thread, Type& type) { return type.define(thread, "MISSING", make<Missing>(thread)); }};

constinit const TypeSpec Missing::spec{
    .name = "Token.MISSING", .layout = &layout_of<Missing>, .slots = [](Slots& slots) {
        slots.repr = [](Thread& thread, Value) { return format_str(thread, "<Token.MISSING>"); };
    }};

Result<void> initialize(Thread& thread, Module& module) {
    for (const TypeSpec* spec : {&Context::spec, &Variable::spec, &Token::spec})
        TRY(module.add_type(thread, thread.type(*spec)));
    return {};
}

constexpr MethodDef functions[] = {method<"copy_context()", copy_context>("Gives a copy of the current context.")};

constexpr ModuleSpec contextvars_module{
    .name = "_contextvars", .doc = "Context variables.", .functions = functions, .initialize = initialize};

}  // namespace

PYCORE_MODULE(contextvars_module)

}  // namespace pycore
