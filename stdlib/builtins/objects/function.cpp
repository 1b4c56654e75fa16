// The Python side of functions and cells.
#include "objects.h"
#include "pycore/code.h"
#include "pycore/watching.h"

namespace pycore::builtins {
namespace {

Result<void> check_closure(Thread& thread, const Code& code, Value closure) {
    Index needed = code.free_count;
    if (!closure.is<Tuple>() && !closure.is_none())
        return thread.raise(Exc::TypeError, "arg 5 (closure) must be None or tuple");
    if (closure.is_none() && needed != 0)
        return thread.raise(Exc::TypeError, "arg 5 (closure) must be tuple");
    Values cells = closure.is_none() ? Values{} : closure.as<Tuple>().values();
    if (std::ssize(cells) != needed)
        return thread.raise(Exc::ValueError, "{} requires closure of length {}, not {}", *code.name, needed,
                            cells.size());
    for (Value cell : cells) {
        if (!cell.is<Cell>())
            return thread.raise(Exc::TypeError, "arg 5 (closure) expected cell, found {}", TypeName{cell});
    }
    return {};
}

template <class T>
Ref<T> ref_if(Value value) {
    return value.is<T>() ? Ref<T>{value.as<T>()} : nullptr;
}

Result<Ref<Function>> function_new(Thread& thread, Type&, Code& code, Dict& globals, Value name, Value defaults,
                                   Value closure, Value keyword_defaults) {
    if (!name.is_none() && !name.is<Str>())
        return thread.raise(Exc::TypeError, "arg 3 (name) must be None or string");
    if (!defaults.is_none() && !defaults.is<Tuple>())
        return thread.raise(Exc::TypeError, "arg 4 (defaults) must be None or tuple");
    TRY(check_closure(thread, code, closure));
    if (!keyword_defaults.is_none() && !keyword_defaults.is<Dict>())
        return thread.raise(Exc::TypeError, "arg 6 (kwdefaults) must be None or dict");
    TRY(audit(thread, "function.__new__", {code}));
    Ref<Function> function = TRY(Function::create(thread, code, globals));
    if (name.is<Str>())
        function->name = name.as<Str>();
    function->defaults = ref_if<Tuple>(defaults);
    function->closure = ref_if<Tuple>(closure);
    function->keyword_defaults = ref_if<Dict>(keyword_defaults);
    return function;
}

Result<void> set_code(Thread& thread, Function& self, Value value) {
    if (!value.is<Code>())
        return thread.raise(Exc::TypeError, "__code__ must be set to a code object");
    TRY(audit(thread, "object.__setattr__", {self, thread.name<"__code__">(), value}));
    Code& code = value.as<Code>();
    Index cells = self.closure ? self.closure->length() : 0;
    if (cells != code.free_count)
        return thread.raise(Exc::ValueError, "{}() requires a code object with {} free vars, not {}", *self.name, cells,
                            code.free_count);
    if ((code.code_flags ^ self.code->code_flags) & (IsGenerator | IsCoroutine | IsAsyncGenerator)) {
        TRY(warn(
            thread, Exc::DeprecationWarning,
            "Assigning a code object of non-matching type is deprecated (e.g., from a generator to a plain function)"));
    }
    return self.replace_code(thread, code);
}

template <FixedString Name, Ref<Str> Function::* Member>
Result<void> set_text(Thread& thread, Function& self, Value text) {
    if (!text.is<Str>())
        return thread.raise(Exc::TypeError, "{} must be set to a string object", Name.view());
    self.*Member = text.as<Str>();
    return {};
}

// None and deletion both remove the defaults.
template <FixedString Name, class T, Ref<T> Function::* Member>
Result<void> set_defaults(Thread& thread, Function& self, Value value) {
    if (value.is<T>())
        TRY(audit(thread, "object.__setattr__", {self, thread.name<Name>(), value}));
    else if (!value || value.is_none())
        TRY(audit(thread, "object.__delattr__", {self, thread.name<Name>()}));
    else
        return thread.raise(Exc::TypeError, "{} must be set to a {} object", Name.view(), thread.type<T>());
    note_change(self);
    self.*Member = ref_if<T>(value);
    return {};
}

Result<Owned> get_annotations(Thread& thread, Function& self) {
    if (self.annotations.is<Dict>())
        return self.annotations;
    Ref<Dict> annotations = make<Dict>(thread);
    if (Ref<Tuple> pairs = ref_if<Tuple>(self.annotations)) {
        for (Index position = 0; position + 1 < pairs->length(); position += 2)
            TRY(annotations->set(thread, (*pairs)[position], (*pairs)[position + 1]));
    }
    self.annotations = annotations;
    return annotations;
}

Result<void> set_annotations(Thread& thread, Function& self, Value value) {
    if (value && !value.is_none() && !value.is<Dict>())
        return thread.raise(Exc::TypeError, "__annotations__ must be set to a dict object");
    self.annotations = ref_if<Dict>(value);
    return {};
}

Owned get_type_params(Thread& thread, Function& self) {
    return self.type_params ? self.type_params : Owned{Tuple::empty(thread)};
}

Result<void> set_type_params(Thread& thread, Function& self, Value value) {
    if (!value.is<Tuple>())
        return thread.raise(Exc::TypeError, "__type_params__ must be set to a tuple");
    self.type_params = value;
    return {};
}

template <auto Member>
Value get(Thread&, Function& self) {
    return self.*Member;
}

constexpr MethodDef function_methods[] = {
    method<"__new__(cls, code, globals, name=None, argdefs=None, closure=None, kwdefaults=None)", function_new>(
        "Makes a function from code and its globals."),
};

constexpr PropertyDef function_properties[] = {
    property<get<&Function::code>, set_code>("__code__"),
    property<get<&Function::name>, set_text<"__name__", &Function::name>>("__name__"),
    property<get<&Function::qualified_name>, set_text<"__qualname__", &Function::qualified_name>>("__qualname__"),
    property<get<&Function::defaults>, set_defaults<"__defaults__", Tuple, &Function::defaults>>("__defaults__"),
    property<get<&Function::keyword_defaults>, set_defaults<"__kwdefaults__", Dict, &Function::keyword_defaults>>(
        "__kwdefaults__"),
    property<get_annotations, set_annotations>("__annotations__"),
    property<get_type_params, set_type_params>("__type_params__"),
    read_only(field<&Function::builtins>("__builtins__")),
    property<[](Thread& thread, Function& self) { return self.documentation(thread); },
             [](Thread&, Function& self, Value doc) { self.doc = doc ? doc : None; }>("__doc__"),
    writable_field<&Function::module>("__module__"),
};

// Lib takes the type of member descriptors from __globals__.
Result<void> add_function_members(Thread& thread, Type& type) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winvalid-offsetof"
    TRY(add_read_only_member(thread, type, "__globals__", offsetof(Function, globals)));
    return add_read_only_member(thread, type, "__closure__", offsetof(Function, closure));
#pragma clang diagnostic pop
}

Result<Owned> function_get(Thread& thread, Value self, Value instance, Value) {
    if (!instance || instance.is_none())
        return self;
    return make<BoundMethod>(thread, self, instance);
}

Result<Ref<Str>> function_repr(Thread& thread, Value self) {
    return format_str(thread, "<function {} at {}>", *self.as<Function>().qualified_name, address_of(self));
}

Result<Ref<Str>> cell_repr(Thread& thread, Value self) {
    Value contents = self.as<Cell>().contents;
    if (!contents)
        return format_str(thread, "<cell at {}: empty>", address_of(self));
    return format_str(thread, "<cell at {}: {} object at {}>", address_of(self), TypeName{contents},
                      address_of(contents));
}

// An empty cell comes before any other.
Result<Owned> cell_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Cell>())
        return NotImplemented;
    Owned left = self.as<Cell>().contents;
    Owned right = other.as<Cell>().contents;
    if (left && right)
        return compare(thread, op, left, right);
    return Value::boolean(holds(op, !left.is_empty(), !right.is_empty()));
}

Result<Owned> get_contents(Thread& thread, Cell& self) {
    if (!self.contents)
        return thread.raise(Exc::ValueError, "Cell is empty");
    return self.contents;
}

constexpr MethodDef cell_methods[] = {
    method<"__new__(cls, contents=<unset>, /)",
           [](Thread& thread, Type&, Value contents) { return make<Cell>(thread, contents); }>(
        "Makes a cell, which is empty unless it is given contents."),
};

constexpr PropertyDef cell_properties[] = {
    property<get_contents, [](Thread&, Cell& self, Value contents) { self.contents = contents; }>("cell_contents"),
};

}  // namespace

constinit const TypeSpec function_spec{
    .name = "function",
    .doc = "Code, with the globals, defaults and closure that it runs with.",
    .flags = WeaklyReferenceable | BindsLikeFunction,
    .methods = function_methods,
    .properties = function_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = function_repr;
            slots.call = call_function;
            slots.descriptor_get = function_get;
        },
    .finish = add_function_members,
};

constinit const TypeSpec cell_spec{
    .name = "cell",
    .doc = "Holds a variable that nested scopes share.",
    .methods = cell_methods,
    .properties = cell_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = cell_repr;
            slots.compare = cell_compare;
        },
};

}  // namespace pycore::builtins
