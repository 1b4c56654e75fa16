// The Python side of type.
#include "objects.h"
#include "pycore/class_checks.h"
#include "pycore/codecs.h"
#include "pycore/semantics.h"

namespace pycore::builtins {
namespace {

Result<Owned> type_new(Thread& thread, Type& metatype, Args args) {
    if (args.count != 3)
        return thread.raise(Exc::TypeError, "type.__new__() takes exactly 3 arguments ({} given)", args.count);
    static constexpr Kind expected[] = {Kind::Str, Kind::Tuple, Kind::Dict};
    for (size_t position = 0; position < 3; ++position) {
        if (!args[position].has_kind(expected[position])) {
            std::string_view actual =
                args[position].is_none() ? "None" : std::string_view{type_of(thread, args[position]).display_name};
            return thread.raise(Exc::TypeError, "type.__new__() argument {} must be {}, not {}", position + 1,
                                thread.type(expected[position]), actual);
        }
    }
    return create_class(thread, metatype, args[0].as<Str>(), args[1].as<Tuple>(), args[2].as<Dict>(),
                        Args{args.values + 3, 0, args.names});
}

Result<void> type_init(Thread& thread, Type&, Args args) {
    if (args.names && args.count == 1)
        return thread.raise(Exc::TypeError, "type.__init__() takes no keyword arguments");
    if (args.count != 1 && args.count != 3)
        return thread.raise(Exc::TypeError, "type.__init__() takes 1 or 3 arguments");
    return {};
}

Result<Owned> construct_type(Thread& thread, Type&, Args args) {
    if (args.count == 3)
        return Owned{};
    if (args.count != 1)
        return thread.raise(Exc::TypeError, "type() takes 1 or 3 arguments");
    if (args.names)
        return thread.raise(Exc::TypeError, "type() takes no keyword arguments");
    return shown_type(thread, args[0]);
}

Result<Ref<Str>> type_repr(Thread& thread, Value self) {
    Type& type = self.as<Type>();
    Ref<Str> name = TRY(full_type_name(thread, type));
    bool has_module = name.get() != type.qualified_name.get();
    return format_str(thread, "<class '{}'>", has_module ? *name : *type.name);
}

Result<Ref<List>> type_dir(Thread& thread, Type& self) {
    Ref<Dict> names = make<Dict>(thread);
    TRY(add_class_names(thread, *names, self));
    return List::from_iterable(thread, names);
}

Result<void> check_mutable(Thread& thread, const Type& type, std::string_view name, Value value) {
    if (!is_mutable(type))
        return thread.raise(Exc::TypeError, "cannot {} '{}' attribute of immutable type '{}'", value ? "set" : "delete",
                            name, type);
    return {};
}

// These attributes can be replaced but not deleted.
Result<void> check_assignment(Thread& thread, Type& type, std::string_view name, Value value) {
    TRY(check_mutable(thread, type, name, None));
    if (!value)
        return thread.raise(Exc::TypeError, "cannot delete '{}' attribute of immutable type '{}'", name, type);
    return audit(thread, "object.__setattr__", {type, Str::from(thread, name), value});
}

Result<void> check_name(Thread& thread, Type& type, std::string_view attribute, Value name) {
    TRY(check_assignment(thread, type, attribute, name));
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "can only assign string to {}.{}, not '{}'", type, attribute,
                            TypeName{name});
    return {};
}

Result<void> set_name(Thread& thread, Type& self, Value name) {
    TRY(check_name(thread, self, "__name__", name));
    std::string text = TRY(to_utf8(thread, name.as<Str>()));
    if (text.find('\0') != std::string::npos)
        return thread.raise(Exc::ValueError, "type name must not contain null characters");
    self.display_name = std::move(text);
    self.name = name.as<Str>();
    return {};
}

Result<void> set_qualified_name(Thread& thread, Type& self, Value name) {
    TRY(check_name(thread, self, "__qualname__", name));
    self.qualified_name = name.as<Str>();
    return {};
}

Result<void> set_bases(Thread& thread, Type& self, Value bases) {
    TRY(check_assignment(thread, self, "__bases__", bases));
    return assign_bases(thread, self, bases);
}

template <FixedString Name>
Result<void> set_entry(Thread& thread, Type& self, Value value) {
    TRY(check_assignment(thread, self, Name.view(), value));
    return self.define(thread, thread.name<Name>(), value);
}

Result<Owned> get_module(Thread& thread, Type& self) {
    Str& key = thread.name<"__module__">();
    Value module = self.dict->get_name(key);
    if (self.has(IsClass) && !module)
        return thread.raise_with(Exc::AttributeError, key);
    if (self.has(IsClass) || module.is<Str>())
        return module;
    size_t dot = self.display_name.rfind('.');
    return intern(thread, dot == std::string::npos ? dialect_name(thread, "builtins")
                                                   : std::string_view{self.display_name}.substr(0, dot));
}

Result<void> set_module(Thread& thread, Type& self, Value module) {
    TRY(set_entry<"__module__">(thread, self, module));
    // The line no longer says where in the module the class is.
    return self.define(thread, thread.name<"__firstlineno__">(), {});
}

Result<Owned> get_doc(Thread& thread, Type& self) {
    Value doc = self.dict->get_name(thread.name<"__doc__">());
    if (!self.has(IsClass) && !doc.is<Str>())
        return doc_or_none(thread, self.spec_of_layout ? self.spec_of_layout->doc : nullptr);
    return doc ? bind_descriptor(thread, doc, {}, self) : Owned{None};
}

// A docstring may start with "name(parameters)\n--\n\n".
Owned signature_in_doc(Thread& thread, const Type& type) {
    Value doc = type.dict->get_name(thread.name<"__doc__">());
    std::string text = doc.is<Str>() ? doc.as<Str>().utf8() : "";
    if (!type.has(IsClass) && type.spec_of_layout && type.spec_of_layout->doc)
        text = type.spec_of_layout->doc;
    std::string name = type.name->utf8();
    size_t end = text.find(")\n--\n\n");
    if (!text.starts_with(name + "(") || end == std::string::npos || text.find("\n\n") < end)
        return None;
    return Str::from(thread, text.substr(name.size(), end + 1 - name.size()));
}

// That of the constructor which names its parameters, if either does.
Result<Owned> get_text_signature(Thread& thread, Type& self) {
    if (Owned stated = signature_in_doc(thread, self); self.has(IsClass) || !stated.is_none())
        return stated;
    if (!self.base)
        return Str::from(thread, "()");
    for (Str* name : {&thread.name<"__init__">(), &thread.name<"__new__">()}) {
        Value entry = self.dict->get_name(*name);
        const auto* constructor =
            entry.is<SlotWrapper>() ? entry.as<SlotWrapper>().native.get() : entry.as_if<NativeFunction>();
        if (!constructor || (constructor->def->signature.takes_rest && constructor->def->signature.count == 2))
            continue;
        std::string_view text = constructor->def->text;
        text.remove_prefix(text.find_first_of(",)"));
        for (std::string_view receiver_end : {", /", ", "}) {
            if (text.starts_with(receiver_end))
                text.remove_prefix(receiver_end.size());
        }
        std::string signature = "(" + std::string{text};
        for (size_t at = 0; (at = signature.find("<unset>")) != std::string::npos;)
            signature.replace(at, std::string_view{"<unset>"}.size(), "<unrepresentable>");
        return Str::from(thread, signature);
    }
    return None;
}

Result<Owned> get_abstract_methods(Thread& thread, Type& self) {
    Str& key = thread.name<"__abstractmethods__">();
    // In type's own dict is this very descriptor.
    if (Value names = self.dict->get_name(key); names && &self != &thread.type<Type>())
        return names;
    return thread.raise_with(Exc::AttributeError, key);
}

Result<void> set_abstract_methods(Thread& thread, Type& self, Value names) {
    Str& key = thread.name<"__abstractmethods__">();
    TRY(check_mutable(thread, self, key.bytes(), names));
    if (!names && !self.dict->get_name(key))
        return thread.raise_with(Exc::AttributeError, key);
    bool is_abstract = names && TRY(is_true(thread, names));
    self.flags = is_abstract ? self.flags | IsAbstract : self.flags & ~IsAbstract;
    return self.define(thread, key, names);
}

Result<Owned> get_annotations(Thread& thread, Type& self) {
    Str& key = thread.name<"__annotations__">();
    if (!self.has(IsClass))
        return raise_attribute_error(thread, self, key);
    if (Value annotations = self.dict->get_name(key))
        return bind_descriptor(thread, annotations, {}, self);
    Ref<Dict> annotations = make<Dict>(thread);
    TRY(self.define(thread, key, annotations));
    return annotations;
}

Result<void> set_annotations(Thread& thread, Type& self, Value annotations) {
    Str& key = thread.name<"__annotations__">();
    TRY(check_mutable(thread, self, key.bytes(), None));
    if (!annotations && !self.dict->get_name(key))
        return thread.raise_with(Exc::AttributeError, key);
    return self.define(thread, key, annotations);
}

Owned get_type_params(Thread& thread, Type& self) {
    Value parameters = self.has(IsClass) ? self.dict->get_name(thread.name<"__type_params__">()) : Value{};
    return parameters ? Owned{parameters} : Owned{Tuple::empty(thread)};
}

// The bits of CPython's tp_flags, which copyreg, inspect and others test.
uint64_t get_flags(Thread&, Type& self) {
    const Type& native = native_ancestor(self);
    Kind kind = self.instance_kind;
    const std::pair<int, bool> bits[] = {
        {3, self.has(WeaklyReferenceable) && !native.has(WeaklyReferenceable)},
        {4, self.has(HasDict) && !native.has(HasDict)},
        {5, self.has(MatchesAsSequence)},
        {6, self.has(MatchesAsMapping)},
        {7, !is_instantiable(self)},
        {8, !is_mutable(self)},
        {9, self.has(IsClass)},
        {10, self.has(Subclassable)},
        {12, true},
        {14, self.instance_shape->size_class >= Heap::classes_per_group},
        {17, self.has(BindsLikeFunction)},
        {20, self.has(IsAbstract)},
        {22, self.has(MatchesSelf)},
        {24, kind == Kind::Int || kind == Kind::Bool},
        {25, kind == Kind::List},
        {26, kind == Kind::Tuple},
        {27, kind == Kind::Bytes},
        {28, kind == Kind::Str},
        {29, kind == Kind::Dict},
        {30, kind == Kind::Exception},
        {31, kind == Kind::Type},
    };
    uint64_t flags = 0;
    for (auto [bit, is_set] : bits)
        flags |= uint64_t{is_set} << bit;
    return flags;
}

size_t get_basic_size(Thread&, Type& self) { return self.layout->size + member_count(self) * sizeof(Owned); }

size_t get_item_size(Thread&, Type& self) {
    if (!self.layout->variable_size || self.instance_kind == Kind::Str)
        return 0;
    return self.instance_kind == Kind::Bytes ? 1 : sizeof(Owned);
}

constexpr MethodDef type_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", type_new>("Makes a class from a name, bases and a namespace."),
    method<"__init__(self, /, *args, **kwargs)", type_init>("Checks the number of arguments, and does no more."),
    class_method<"__prepare__(cls, /, *args, **kwargs)",
                 [](Thread& thread, Value, Args) { return make<Dict>(thread); }>(
        "Gives the namespace in which a class body runs."),
    method<"mro(self, /)", linearize>("Works out the order in which the type and its bases are searched."),
    method<"__subclasses__(self, /)", subclasses_of>("Lists the types that have this one as a base."),
    method<"__instancecheck__(self, instance, /)", default_instance_check>("Tells whether an object is an instance."),
    method<"__subclasscheck__(self, subclass, /)", default_subclass_check>(
        "Tells whether a class derives from this one."),
    method<"__dir__(self, /)", type_dir>("Lists the attributes of the type and of its bases."),
};

constexpr PropertyDef type_properties[] = {
    property<[](Thread&, Type& self) { return self.name; }, set_name>("__name__"),
    property<[](Thread&, Type& self) { return self.qualified_name; }, set_qualified_name>("__qualname__"),
    property<[](Thread&, Type& self) { return self.bases; }, set_bases>("__bases__"),
    read_only(field<&Type::base>("__base__")),
    field<&Type::mro>("__mro__"),
    property<[](Thread& thread, Type& self) { return make_mapping_proxy(thread, self.dict); }>("__dict__"),
    property<get_module, set_module>("__module__"),
    property<get_doc, set_entry<"__doc__">>("__doc__"),
    property<get_text_signature>("__text_signature__"),
    property<get_abstract_methods, set_abstract_methods>("__abstractmethods__"),
    property<get_annotations, set_annotations>("__annotations__"),
    property<get_type_params, set_entry<"__type_params__">>("__type_params__"),
    property<get_flags>("__flags__"),
    property<get_basic_size>("__basicsize__"),
    property<get_item_size>("__itemsize__"),
    // CPython's values for a dict and a list of weak references that lie outside the object.
    property<[](Thread&, Type& self) { return self.has(HasDict) ? -1 : 0; }>("__dictoffset__"),
    property<[](Thread&, Type& self) { return self.has(WeaklyReferenceable) ? -32 : 0; }>("__weakrefoffset__"),
};

}  // namespace

constinit const TypeSpec type_spec{
    .name = "type",
    .doc = "type(object) gives the type of an object.\ntype(name, bases, dict, **kwds) makes a new class.",
    .flags = Subclassable,
    .methods = type_methods,
    .properties = type_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = type_repr;
            slots.call = call_type;
            slots.get_attr = type_get_attr;
            slots.set_attr = type_set_attr;
            slots.construct = construct_type;
            slots.set_both(BinaryOp::Or, make_union);
        },
};

}  // namespace pycore::builtins
