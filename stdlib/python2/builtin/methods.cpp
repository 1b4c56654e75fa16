// Functions, methods, generators and frames.
//
// An unbound method is a BoundMethod whose self is the class, and whose function is an Unbound that holds the real one.
#include "../frontend.h"
#include "builtin.h"

namespace pycore::python2 {
namespace {

struct Inherited {
    const MethodDef* throw_into;
};

// Checks the first argument against the class, which it is given before that.
struct Unbound : Object {
    static const TypeSpec spec;
    explicit Unbound(Value callable) : function{callable} {}
    void trace(Tracer& tracer) { tracer(function); }
    Owned function;
};

Result<std::string> name_of(Thread& thread, Value named) {
    Owned name = TRY(find_attr(thread, named, thread.name<"__name__">()));
    return is_str(name) ? name.as<Str>().utf8() : "?";
}

Raised refuse_receiver(Thread& thread, Value function, Value cls, Value receiver) {
    std::string found = "nothing";
    if (receiver) {
        Owned claimed = TRY(find_attr(thread, receiver, thread.name<"__class__">()));
        found = TRY(name_of(thread, claimed ? claimed.get() : shown_type(thread, receiver))) + " instance";
    }
    bool is_function = function.is<Function>() || function.is<NativeFunction>() || function.is<BoundMethod>();
    std::string callee =
        is_function ? TRY(name_of(thread, function)) + "()" : type_of(thread, function).display_name + " object";
    return thread.raise(Exc::TypeError,
                        "unbound method {} must be called with {} instance as first argument (got {} instead)", callee,
                        TRY(name_of(thread, cls)), found);
}

Result<Owned> call_checked(Thread& thread, Value self, Args args) {
    Value function = self.as<Unbound>().function;
    if (args.count == 0)
        return thread.raise(Exc::TypeError, "the class is missing");
    if (args.count == 1 || (!args[0].is_none() && !TRY(is_instance(thread, args[1], args[0]))))
        return refuse_receiver(thread, function, args[0], args.count > 1 ? args[1] : Value{});
    TRY(thread.check_stack(" while calling a Python object"));
    return call_with(thread, function, args.without_first());
}

constinit const TypeSpec Unbound::spec{
    .name = "unbound", .layout = &layout_of<Unbound>, .slots = [](Slots& slots) { slots.call = call_checked; }};

bool is_unbound(const BoundMethod& method) {
    return method.function.is_object() && method.function.object().shape->type->slots.call == call_checked;
}

Owned bind(Thread& thread, Value function, Value instance, Value cls) {
    if (instance && !instance.is_none())
        return make<BoundMethod>(thread, function, instance);
    return make<BoundMethod>(thread, make<Unbound>(thread, function), cls ? cls : None);
}

Result<Owned> method_new(Thread& thread, Type&, Value function, Value instance, Value cls) {
    if (!is_callable(thread, function))
        return thread.raise(Exc::TypeError, "first argument must be callable");
    if (instance.is_none() && !cls)
        return thread.raise(Exc::TypeError, "unbound methods must have non-NULL im_class");
    return bind(thread, function, instance, cls);
}

Value method_class(Thread& thread, BoundMethod& self) {
    return is_unbound(self) ? self.self.get() : type_of(thread, self.self);
}

// Methods of methods can be nested to any depth.
Result<Value> function_behind(Thread& thread, Value method) {
    TRY(thread.check_stack());
    return method_function(method.as<BoundMethod>());
}

Result<Owned> method_get_attr(Thread& thread, Value self, Str& name) {
    Type& type = type_of(thread, self);
    if (Value attribute = type.lookup(thread, name))
        return bind_descriptor(thread, attribute, self, type);
    return get_attr(thread, TRY(function_behind(thread, self)), name);
}

// An unbound method that is stored in a class binds as its function would, if that class derives from its own.
Result<Owned> method_get(Thread& thread, Value self, Value instance, Value owner) {
    const auto& method = self.as<BoundMethod>();
    if (!is_unbound(method) || (!method.self.is_none() && owner && !TRY(is_subclass(thread, owner, method.self))))
        return self;
    return bind(thread, method_function(method), instance, owner);
}

Result<Ref<Str>> method_repr(Thread& thread, Value self) {
    auto& method = self.as<BoundMethod>();
    std::string name =
        TRY(name_of(thread, method_class(thread, method))) + "." + TRY(name_of(thread, method_function(method)));
    if (is_unbound(method))
        return format_str(thread, "<unbound method {}>", name);
    return format_str(thread, "<bound method {} of {}>", name, *TRY(repr_of(thread, method.self)));
}

Result<Hash> method_hash(Thread& thread, Value self) {
    Hash mixed =
        TRY(hash(thread, TRY(function_behind(thread, self)))) ^ TRY(hash(thread, method_self(self.as<BoundMethod>())));
    return mixed == -1 ? -2 : mixed;
}

Result<Owned> method_compare(Thread& thread, Value self, Value other, CompareOp op) {
    const auto* right = other.as_if<BoundMethod>();
    if (!right || (op != CompareOp::Equal && op != CompareOp::NotEqual))
        return NotImplemented;
    const auto& left = self.as<BoundMethod>();
    bool is_equal = is_unbound(left) == is_unbound(*right) &&
                    TRY(same_or_equal(thread, TRY(function_behind(thread, self)), method_function(*right))) &&
                    TRY(same_or_equal(thread, method_self(left), method_self(*right)));
    return Value::boolean(is_equal == (op == CompareOp::Equal));
}

Value get_function(Thread&, BoundMethod& self) { return method_function(self); }
Value get_self(Thread&, BoundMethod& self) { return method_self(self); }
Result<Owned> get_method_doc(Thread& thread, Value self) {
    return get_attr(thread, TRY(function_behind(thread, self)), thread.name<"__doc__">());
}
Result<void> refuse_change(Thread& thread, Value, Value) { return thread.raise(Exc::TypeError, "readonly attribute"); }

constexpr MethodDef method_methods[] = {
    method<"__new__(cls, function, instance, owner=<unset>, /)", method_new>(
        "Binds a callable to an instance, or with None makes it an unbound method of the class."),
};

constexpr PropertyDef method_properties[] = {
    property<get_function, refuse_change>("im_func", "The callable behind the method."),
    property<get_function, refuse_change>("__func__", "The callable behind the method."),
    property<get_self, refuse_change>("im_self", "The object that the method is bound to, or None."),
    property<get_self, refuse_change>("__self__", "The object that the method is bound to, or None."),
    property<method_class, refuse_change>("im_class", "The class that the method was read from."),
    property<get_method_doc>("__doc__"),
};

constinit const TypeSpec method_changes{
    .methods = method_methods, .properties = method_properties, .slots = [](Slots& slots) {
        slots.repr = method_repr;
        slots.hash = method_hash;
        slots.compare = method_compare;
        slots.get_attr = method_get_attr;
        slots.descriptor_get = method_get;
    }};

constinit const TypeSpec function_changes{.slots = [](Slots& slots) {
    slots.repr = [](Thread& thread, Value self) {
        return format_str(thread, "<function {} at {}>", *self.as<Function>().name, address_of(self));
    };
    slots.descriptor_get = [](Thread& thread, Value self, Value instance, Value owner) -> Result<Owned> {
        return bind(thread, self, instance, owner);
    };
}};

Result<Owned> throw_into(Thread& thread, Value self, Value type, Value value, Value traceback) {
    if (!traceback.is_none() && !traceback.is<Traceback>())
        return thread.raise(Exc::TypeError, "throw() third argument must be a traceback object");
    if (!is_exception_class(type) && !type.is<Exception>() && !is_classic_class(type) && !is_classic_instance(type))
        return thread.raise(Exc::TypeError, "exceptions must be classes, or instances, not {}", TypeName{type});
    Ref<Exception> thrown = TRY(to_raisable(thread, type, value));
    thrown->traceback = traceback.is_none() ? nullptr : Ref{traceback.as<Traceback>()};
    return call_definition(thread, *thread.state<Inherited>().throw_into, self, thrown, Value{}, Value{});
}

constexpr MethodDef generator_methods[] = {
    method<"throw(self, type, value=None, traceback=None, /)", throw_into>(
        "Raises an exception where the generator is paused, and gives what it yields next."),
};
constinit const TypeSpec generator_changes{.methods = generator_methods};

Result<void> refuse_code(Thread& thread, Type&, Args) {
    return thread.raise(Exc::NotImplementedError,
                        "pycore's 2.7 dialect does not support making a code object from its parts");
}
constexpr MethodDef code_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", refuse_code>("Raises NotImplementedError: use compile().")};
constinit const TypeSpec code_changes{.methods = code_methods};

constexpr PropertyDef frame_properties[] = {
    property<[](Thread& thread, FrameObject& self) { return local_namespace(thread, *self.frame); }>("f_locals"),
    property<[](Thread&, FrameObject&) { return false; }>("f_restricted"),
};
constinit const TypeSpec frame_changes{.properties = frame_properties};

// For classmethod and staticmethod, whose reprs do not show what they wrap.
constinit const TypeSpec wrapper_changes{
    .slots = [](Slots& slots) { slots.repr = Thread::current().type(Kind::Object).slots.repr; }};

}  // namespace

Value method_function(const BoundMethod& method) {
    return is_unbound(method) ? method.function.as<Unbound>().function : method.function;
}

Value method_self(const BoundMethod& method) { return is_unbound(method) ? None : method.self.get(); }

Function* unwrap_method(Thread& thread, Value callee, Args args) {
    const auto& method = callee.as<BoundMethod>();
    if (args.count == 0 || !is_unbound(method) || !method.self.is<Type>() ||
        !has_type(thread, args[0], method.self.as<Type>()))
        return nullptr;
    return method_function(method).as_if<Function>();
}

Result<void> install_methods(Thread& thread) {
    Type& function = thread.type(Kind::Function);
    TRY(amend_type(thread, function, function_changes));
    for (std::string name : {"closure", "code", "defaults", "dict", "doc", "globals", "name"})
        TRY(add_alias(thread, function, "func_" + name, "__" + name + "__"));
    TRY(remove_names(thread, function, "__annotations__ __builtins__ __kwdefaults__ __type_params__"));
    TRY(amend_type(thread, thread.type(Kind::BoundMethod), method_changes));
    TRY(remove_names(thread, thread.type(Kind::BoundMethod), "__reduce__"));

    for (Kind kind : {Kind::ClassMethod, Kind::StaticMethod}) {
        TRY(amend_type(thread, thread.type(kind), wrapper_changes));
        TRY(remove_names(thread, thread.type(kind), "__call__ __dict__ __isabstractmethod__ __wrapped__"));
        thread.type(kind).slots.call = nullptr;
    }
    TRY(remove_names(thread, thread.type(Kind::Property), "__isabstractmethod__ __name__ __set_name__"));

    TRY(amend_type(thread, thread.type(Kind::Code), code_changes));
    TRY(amend_type(thread, thread.type(Kind::Frame), frame_changes));
    TRY(remove_names(thread, thread.type(Kind::Frame), "clear f_trace_lines f_trace_opcodes"));
    Type& generator = thread.type(Kind::Generator);
    thread.state<Inherited>().throw_into = &definition_of(thread, generator, "throw");
    TRY(amend_type(thread, generator, generator_changes));
    return remove_names(thread, generator, "__del__ gi_suspended gi_yieldfrom");
}

}  // namespace pycore::python2
