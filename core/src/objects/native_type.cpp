// The core's own types, and those that plugins describe.
#include <algorithm>

#include "heap/pages.h"
#include "objects/bootstrap.h"
#include "objects/shape.h"
#include "objects/special_methods.h"
#include "objects/type_details.h"
#include "pycore/attributes.h"
#include "pycore/class_namespace.h"
#include "pycore/classes.h"
#include "pycore/dict.h"
#include "pycore/exception.h"
#include "pycore/generator.h"
#include "pycore/interpreter.h"
#include "pycore/native.h"
#include "pycore/number.h"
#include "pycore/set.h"
#include "pycore/weak_lists.h"
#include "text/singletons.h"

namespace pycore {
namespace {

struct CoreType {
    Kind kind;
    const char* name;
    const Layout* layout;
    uint32_t flags = 0;  // Those that instances need before the type is installed.
};

template <class T>
constexpr CoreType core_type(const char* name, uint32_t flags = 0) {
    return {T::builtin, name, &layout_of<T>, flags};
}

// A base comes before its subtypes.
constexpr CoreType core_types[] = {
    {Kind::Object, "object", &layout_of<Object>},
    core_type<Type>("type", HasDict | WeaklyReferenceable),
    {Kind::None, "NoneType", &layout_of<Object>},
    {Kind::NotImplemented, "NotImplementedType", &layout_of<Object>},
    {Kind::Ellipsis, "ellipsis", &layout_of<Object>},
    core_type<Int>("int"),
    {Kind::Bool, "bool", &layout_of<Int>},
    core_type<Float>("float"),
    core_type<Complex>("complex"),
    core_type<Str>("str"),
    core_type<Bytes>("bytes"),
    core_type<ByteArray>("bytearray"),
    core_type<Tuple>("tuple"),
    core_type<List>("list"),
    core_type<Dict>("dict"),
    core_type<Set>("set"),
    {Kind::FrozenSet, "frozenset", &layout_of<Set>},
    core_type<Slice>("slice"),
    core_type<Range>("range"),
    core_type<ListIterator>("list_iterator"),
    core_type<TupleIterator>("tuple_iterator"),
    core_type<RangeIterator>("range_iterator"),
    core_type<Cell>("cell"),
    core_type<Code>("code"),
    core_type<Function>("function", HasDict),
    core_type<BoundMethod>("method"),
    core_type<NativeFunction>("builtin_function_or_method"),
    {Kind::NativeMethod, "method_descriptor", &layout_of<NativeFunction>},
    {Kind::NativeClassMethod, "classmethod_descriptor", &layout_of<NativeFunction>},
    core_type<NativeProperty>("getset_descriptor"),
    core_type<SlotWrapper>("wrapper_descriptor"),
    core_type<BoundSlotWrapper>("method-wrapper"),
    core_type<Member>("member_descriptor"),
    core_type<Property>("property"),
    core_type<ClassMethod>("classmethod", HasDict),
    core_type<StaticMethod>("staticmethod", HasDict),
    core_type<Super>("super"),
    core_type<Module>("module", HasDict),
    core_type<FrameObject>("frame"),
    core_type<Traceback>("traceback"),
    core_type<Generator>("generator"),
    {Kind::Coroutine, "coroutine", &layout_of<Generator>},
    {Kind::AsyncGenerator, "async_generator", &layout_of<Generator>},
    core_type<Exception>("BaseException", HasDict),
    core_type<WeakRef>("weakref.ReferenceType"),
};
static_assert(std::size(core_types) + 1 == static_cast<size_t>(Kind::Count));

// Only what a pycore bug or a lack of memory at start-up can break.
template <class T>
T expect(Result<T> outcome) {
    if (outcome.failed())
        __builtin_trap();
    return std::move(outcome).take();
}

void set_name(Thread& thread, Type& type, std::string_view full_name) {
    type.display_name = full_name;
    type.name = intern(thread, full_name.substr(full_name.rfind('.') + 1));
    type.qualified_name = type.name;
}

void link_to_base(Thread& thread, Type& type) {
    Values inherited = type.base ? type.base->mro->values() : Values{};
    if (!type.dict)
        type.dict = make<Dict>(thread);
    type.dict->spare |= class_namespace_bit;
    type.bases = type.base ? Tuple::of(thread, {type.base}) : Tuple::empty(thread);
    type.mro = expect(Tuple::with_length(thread, std::ssize(inherited) + 1));
    type.mro->items()[0] = type;
    std::ranges::copy(inherited, type.mro->items() + 1);
    register_with_bases(type);
}

void start_core_type(Thread& thread, Shape& shape_of_types, const CoreType& description) {
    auto& type = *new (&allocate(thread, shape_of_types)) Type;
    type.details->serial = next_version(thread);
    type.instance_kind = description.kind;
    type.layout = description.layout;
    type.flags = description.flags;
    type.slots.get_attr = object_get_attr;
    type.slots.set_attr = object_set_attr;
    if (description.kind != Kind::Object)
        type.base = thread.type(description.kind == Kind::Bool ? Kind::Int : Kind::Object);
    type.instance_shape = &root_shape(type, 0);
    thread.builtins.types[static_cast<size_t>(description.kind)] = &type;
    thread.builtins.shapes[static_cast<size_t>(description.kind)] = type.instance_shape;
}

Result<Owned> get_instance_dict(Thread& thread, Value self) {
    if (self.is<Type>())
        return make_mapping_proxy(thread, self.as<Type>().dict);
    if (Ref<Dict> dict = TRY(instance_dict(thread, self)))
        return dict;
    return thread.raise(Exc::AttributeError, "This object has no __dict__");
}

Result<void> set_instance_dict(Thread& thread, Value self, Value dict) {
    if (self.is<Type>())
        return thread.raise(Exc::AttributeError, "attribute '__dict__' of 'type' objects is not writable");
    if (self.is<Module>())
        return thread.raise(Exc::AttributeError, "readonly attribute");
    if (shape_of(thread, self).storage == AttributeStorage::None)
        return thread.raise(Exc::AttributeError, "This object has no __dict__");
    if (!dict && native_ancestor(type_of(thread, self)).has(HasDict))
        return thread.raise(Exc::TypeError, "cannot delete __dict__");
    if (dict && !dict.is<Dict>())
        return thread.raise(Exc::TypeError, "__dict__ must be set to a dictionary, not a '{}'", TypeName{dict});
    return replace_instance_dict(thread, self.object(), dict.as_if<Dict>());
}

Result<Owned> get_first_reference(Thread& thread, Value self) {
    WeakRef* first = first_weak_reference(thread, self);
    return first && first->refcount != 0 ? Value{*first} : None;
}

constexpr PropertyDef dict_property{"__dict__", "dictionary for instance variables", get_instance_dict,
                                    set_instance_dict};
constexpr PropertyDef weakref_property{"__weakref__", "list of weak references to the object", get_first_reference,
                                       nullptr};

Result<void> add_method(Thread& thread, Type& type, const MethodDef& def) {
    Owned entry = NativeFunction::create_method(thread, def, type);
    if (def.name() == "__new__") {
        type.details->has_native_new = true;
    } else if (def.name() == "__init__") {
        entry = wrap_native_initializer(thread, entry.as<NativeFunction>());
    } else if (def.binding == MethodDef::Binding::Static) {
        Ref<StaticMethod> wrapper = make<StaticMethod>(thread);
        wrapper->callable = std::move(entry);
        entry = std::move(wrapper);
    }
    std::string_view name = def.name().starts_with("__") ? dialect_name(thread, def.name()) : def.name();
    return name.empty() ? Result<void>{} : type.dict->set_name(thread, name, std::move(entry));
}

// A docstring may start with "name(parameters)\n--\n\n", which is for __text_signature__.
std::string_view without_signature(std::string_view doc) {
    constexpr std::string_view divider = ")\n--\n\n";
    size_t end = doc.find(divider);
    return end == doc.npos ? doc : doc.substr(end + divider.size());
}

// Spares each full collection some thousands of objects.
void make_permanent(Type& type) {
    for (Value part : {Value{type}, Value{type.dict}, Value{type.bases}, Value{type.mro}})
        part.object().flags |= permanent_flag;
    for (size_t at = 0; DictEntry* entry = type.dict->next(at);) {
        if (entry->value.is<NativeFunction>() || entry->value.is<NativeProperty>() || entry->value.is<SlotWrapper>())
            entry->value.object().flags |= permanent_flag;
    }
}

Result<void> fill_from_spec(Thread& thread, Type& type, const TypeSpec& spec) {
    type.spec_of_layout = &spec;
    TRY(type.dict->reserve(thread, std::ssize(spec.methods) + std::ssize(spec.properties)));
    for (const MethodDef& def : spec.methods)
        TRY(add_method(thread, type, def));
    for (const PropertyDef& def : spec.properties)
        TRY(add_property(thread, type, def));
    if (type.has(HasDict) && !type.base->has(HasDict))
        TRY(add_dict_property(thread, type));
    TRY(install_slots(thread, type, spec));
    Owned doc = spec.doc ? Owned{Str::from(thread, without_signature(spec.doc))} : Owned{None};
    TRY(type.dict->set_default(thread, thread.name<"__doc__">(), doc));
    withdraw_versions(type);
    if (spec.finish)
        TRY(spec.finish(thread, type));
    make_permanent(type);
    withdraw_versions(type);
    return {};
}

Ref<Type> start_native_type(Thread& thread, const TypeSpec& spec) {
    Type& base = spec.base ? spec.base(thread) : thread.type(Kind::Object);
    Ref<Type> type = allocate_type(thread, thread.type<Type>(), base);
    if (spec.layout) {
        type->layout = spec.layout;
        if (base.instance_kind == Kind::Object)
            type->instance_kind = Kind::Native;
    }
    type->flags = spec.flags;
    inherit_flags(*type, base);
    type->slots = base.slots;
    type->slots.construct = nullptr;
    type->instance_shape = &root_shape(*type, 0);
    set_name(thread, *type, dialect_name(thread, spec.name));
    link_to_base(thread, *type);
    return type;
}

}  // namespace

void create_core_types(Thread& thread) {
    // The first types are made before the shape that they will have.
    Shape provisional;
    provisional.new_header = {1, Kind::Type, Kind::Type, 0, 0, nullptr};
    provisional.instance_size = provisional.fields_offset = sizeof(Type);
    provisional.size_class = Heap::size_class(sizeof(Type), true);
    for (const CoreType& description : core_types)
        start_core_type(thread, provisional, description);
    for (const CoreType& description : core_types)
        thread.type(description.kind).shape = thread.type<Type>().instance_shape;

    Object* empty = expect(allocate_variable(thread, *thread.type<Tuple>().instance_shape, sizeof(Tuple)));
    thread.builtins.empty_tuple = new (empty) Tuple;
    thread.builtins.empty_tuple->size = 0;
    create_text_singletons(thread);
    for (const CoreType& description : core_types) {
        set_name(thread, thread.type(description.kind), description.name);
        link_to_base(thread, thread.type(description.kind));
    }
}

Result<void> install_type(Thread& thread, Kind kind, const TypeSpec& spec) {
    Type& type = thread.type(kind);
    assert((type.has(HasDict) || !(spec.flags & HasDict)) && "core_types says which have a dict");
    type.flags |= spec.flags;
    if (type.base)
        inherit_flags(type, *type.base);
    if (spec.name && type.display_name != spec.name)
        set_name(thread, type, spec.name);
    return fill_from_spec(thread, type, spec);
}

Result<void> amend_type(Thread& thread, Type& type, const TypeSpec& spec) {
    type.flags |= spec.flags;
    if (spec.name)
        set_name(thread, type, spec.name);
    if (spec.doc)
        TRY(type.dict->set_name(thread, "__doc__", Str::from(thread, spec.doc)));
    TRY(install_slots(thread, type, spec, true));
    for (const MethodDef& def : spec.methods)
        TRY(add_method(thread, type, def));
    for (const PropertyDef& def : spec.properties) {
        TRY(type.dict->pop(thread, intern(thread, def.name)));
        TRY(add_property(thread, type, def));
    }
    make_permanent(type);
    withdraw_versions(type);
    return {};
}

Result<void> remove_names(Thread& thread, Type& type, std::string_view names) {
    while (!names.empty()) {
        std::string_view name = names.substr(0, names.find(' '));
        TRY(type.dict->pop(thread, intern(thread, name)));
        names.remove_prefix(std::min(name.size() + 1, names.size()));
    }
    withdraw_versions(type);
    return {};
}

void rename_type(Thread& thread, Type& type, std::string_view full_name) { set_name(thread, type, full_name); }

void rebase_type(Thread& thread, Type& type, Type* base) {
    withdraw_versions(type);
    unregister_from_bases(type);
    if (!base)
        return;
    type.base = *base;
    link_to_base(thread, type);
    for (const Ref<Type>& subtype : live_subclasses(type)) {
        if (!subtype->has(IsClass))
            rebase_type(thread, *subtype, &type);
    }
}

Type& Thread::type(const TypeSpec& spec) {
    if (void* known = statics[spec.key.place]) [[likely]]
        return *static_cast<Type*>(known);
    // The reference is never released: a native type lives as long as its interpreter.
    Type& type = *start_native_type(*this, spec).leak();
    add_state(spec.key, &type, [](void*) {});
    Ref<Exception> pending = std::move(exception);
    if (fill_from_spec(*this, type, spec).failed())
        report_unraisable(*this, type);
    exception = std::move(pending);
    return type;
}

Result<void> add_property(Thread& thread, Type& type, const PropertyDef& def) {
    Ref<NativeProperty> property = make<NativeProperty>(thread);
    property->def = &def;
    property->owner = type;
    TRY(type.dict->set_default(thread, intern(thread, def.name), property));
    return {};
}

Result<void> add_dict_property(Thread& thread, Type& type) { return add_property(thread, type, dict_property); }
Result<void> add_weakref_property(Thread& thread, Type& type) { return add_property(thread, type, weakref_property); }

Result<Ref<Type>> make_class(Thread& thread, std::string_view name, Value base_or_bases, const char* doc) {
    size_t dot = name.rfind('.');
    Ref<Dict> body = make<Dict>(thread);
    TRY(body->set_name(thread, "__module__",
                       intern(thread, dot == name.npos ? dialect_name(thread, "builtins") : name.substr(0, dot))));
    TRY(body->set_name(thread, "__doc__", doc ? Owned{Str::from(thread, doc)} : Owned{None}));
    Ref<Tuple> bases =
        base_or_bases.is<Tuple>() ? Ref<Tuple>{base_or_bases.as<Tuple>()} : Tuple::of(thread, {base_or_bases});
    Owned made =
        TRY(create_class(thread, thread.type<Type>(), *intern(thread, name.substr(dot + 1)), *bases, *body, {}));
    if (!made.is<Type>())
        return thread.raise(Exc::TypeError, "the metaclass of '{}' did not make a class", name);
    return std::move(made).cast<Type>();
}

}  // namespace pycore
