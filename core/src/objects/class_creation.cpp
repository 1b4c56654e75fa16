// type.__new__: from a name, bases and the namespace of a class body to a class.
#include <algorithm>

#include "objects/shape.h"
#include "objects/special_methods.h"
#include "objects/type_details.h"
#include "pycore/attributes.h"
#include "pycore/class_namespace.h"
#include "pycore/classes.h"
#include "pycore/codecs.h"
#include "pycore/dict.h"
#include "pycore/exception.h"
#include "pycore/frame.h"
#include "pycore/operations.h"
#include "pycore/unicode.h"

namespace pycore {
namespace {

constexpr size_t most_members = 60000;
constexpr size_t default_attribute_capacity = 4;

// What a class adds to the instances of its base.
struct Additions {
    std::vector<Ref<Str>> members;
    bool dict = false;
    bool weak_references = false;
};

Ref<Str> mangle(Thread& thread, const Str& class_name, const Str& name) {
    std::string text = name.utf8();
    std::string prefix = class_name.utf8();
    prefix.erase(0, prefix.find_first_not_of('_'));
    if (!text.starts_with("__") || text.ends_with("__") || prefix.empty())
        return intern(thread, name);
    return intern(thread, "_" + prefix + text);
}

Result<void> read_slot(Thread& thread, const Str& class_name, const Type& base, Value entry, Additions& additions) {
    if (!entry.is<Str>())
        return thread.raise(Exc::TypeError, "__slots__ items must be strings, not '{}'", TypeName{entry});
    if (!unicode::is_identifier(entry.as<Str>()))
        return thread.raise(Exc::TypeError, "__slots__ must be identifiers");
    if (entry.as<Str>().equals("__dict__")) {
        if (base.has(HasDict) || std::exchange(additions.dict, true))
            return thread.raise(Exc::TypeError, "__dict__ slot disallowed: we already got one");
    } else if (entry.as<Str>().equals("__weakref__")) {
        if (base.has(WeaklyReferenceable) || std::exchange(additions.weak_references, true))
            return thread.raise(Exc::TypeError, "__weakref__ slot disallowed: we already got one");
    } else {
        additions.members.push_back(mangle(thread, class_name, entry.as<Str>()));
    }
    return {};
}

// As in CPython, these take neither __slots__ nor weak references.
bool has_items(Thread& thread, const Type& type) {
    Kind kind = type.instance_kind;
    if (const Type* wide = semantics(thread).wide_int; wide && kind == Kind::Int)
        return type.is_subtype_of(*wide);
    return kind == Kind::Int || kind == Kind::Tuple || kind == Kind::Bytes || kind == Kind::Type ||
           type.has(HoldsBytes);
}

Result<Additions> read_slots(Thread& thread, const Str& name, const Type& base, const Tuple& bases, const Dict& body) {
    bool may_add_weak_references = !base.has(WeaklyReferenceable) && !has_items(thread, base);
    Owned declared = body.get_name(thread.name<"__slots__">());
    if (!declared)
        return Additions{{}, !base.has(HasDict), may_add_weak_references};

    Ref<Tuple> entries =
        declared.is<Str>() ? Tuple::of(thread, {declared}) : TRY(Tuple::from_iterable(thread, declared));
    if (entries->length() != 0 && has_items(thread, base))
        return thread.raise(Exc::TypeError, "nonempty __slots__ not supported for subtype of '{}'", base);
    if (entries->length() + member_count(base) > most_members)
        return thread.raise(Exc::OverflowError, "too many __slots__");
    Additions additions;
    for (Value entry : *entries)
        TRY(read_slot(thread, name, base, entry, additions));
    for (const Ref<Str>& member : additions.members) {
        bool is_consumed =
            member->equals("__qualname__") || member->equals("__classcell__") || member->equals("__classdictcell__");
        if (!is_consumed && body.get_name(*member) && semantics(thread).has_class_hooks)
            return thread.raise(Exc::ValueError, "{} in __slots__ conflicts with class variable", Repr{member});
    }
    std::ranges::sort(additions.members,
                      [](const Ref<Str>& left, const Ref<Str>& right) { return left->compare(*right) < 0; });
    for (Value other : bases) {
        additions.dict |= other.as<Type>().has(HasDict) && !base.has(HasDict);
        additions.weak_references |= other.as<Type>().has(WeaklyReferenceable) && may_add_weak_references;
    }
    return additions;
}

Result<void> add_descriptors(Thread& thread, Type& type, const Additions& additions) {
    auto field = static_cast<uint32_t>(member_count(*type.base));
    for (const Ref<Str>& name : additions.members) {
        Ref<Member> member = make<Member>(thread);
        member->owner = type;
        member->name = name;
        member->field = field++;
        TRY(type.dict->set_default(thread, name, member));
    }
    if (additions.dict)
        TRY(add_dict_property(thread, type));
    if (additions.weak_references)
        TRY(add_weakref_property(thread, type));
    return {};
}

// The names that methods assign through self, here or in a base. Annotations stand in where __init__ is generated.
size_t expected_attribute_count(Thread& thread, const Type& type) {
    std::vector<Value> names;
    size_t inherited = 0;
    auto note = [&](Value name) {
        if (names.size() < most_inline_attributes && name.is<Str>() && std::ranges::find(names, name) == names.end() &&
            !find_in_mro(type, name.as<Str>()).is<Member>())
            names.push_back(name);
    };
    for (Value entry : *type.mro) {
        const Type& ancestor = entry.as<Type>();
        if (!ancestor.has(IsClass))
            continue;
        Value assigned = ancestor.dict->get_name(thread.name<"__static_attributes__">());
        Value annotations = ancestor.dict->get_name(thread.name<"__annotations__">());
        std::ranges::for_each(ancestor.details->expected_names, note);
        if (assigned.is<Tuple>())
            std::ranges::for_each(assigned.as<Tuple>(), note);
        if (annotations.is<Dict>() && !ancestor.dict->get_name(thread.name<"__init__">())) {
            for (size_t at = 0; DictEntry* annotation = annotations.as<Dict>().next(at);)
                note(annotation->key);
        }
        if (&ancestor != &type && ancestor.details->has_outgrown_shape)
            inherited = std::max<size_t>(inherited, ancestor.instance_shape->attribute_capacity);
    }
    return std::max(names.empty() ? default_attribute_capacity : names.size(), inherited);
}

template <class Wrapper>
Result<void> wrap_function(Thread& thread, Dict& body, Str& name) {
    Owned function = body.get_name(name);
    if (!function.is<Function>())
        return {};
    return body.set(thread, name, TRY(call(thread, thread.type<Wrapper>(), function)));
}

// Fills in the cell that a class body left under this name, and removes it.
Result<void> fill_cell(Thread& thread, Dict& body, Str& name, Value contents) {
    Owned cell = TRY(body.pop(thread, name));
    if (!cell)
        return {};
    if (!cell.is<Cell>())
        return thread.raise(Exc::TypeError, "{} must be a nonlocal cell, not {}", name, Repr{type_of(thread, cell)});
    cell.as<Cell>().contents = contents;
    return {};
}

Result<void> complete_namespace(Thread& thread, Type& type) {
    Dict& body = *type.dict;
    if (Str& key = thread.name<"__module__">(); thread.frame && !body.get_name(key)) {
        if (Value module = thread.frame->globals().get_name(thread.name<"__name__">()))
            TRY(body.set(thread, key, module));
    }
    TRY(wrap_function<StaticMethod>(thread, body, thread.name<"__new__">()));
    if (!semantics(thread).has_class_hooks)
        return {};
    if (Owned qualified = TRY(body.pop(thread, thread.name<"__qualname__">()))) {
        if (!qualified.is<Str>())
            return thread.raise(Exc::TypeError, "type __qualname__ must be a str, not {}", TypeName{qualified});
        type.qualified_name = qualified.as<Str>();
    }
    if (Value doc = body.get_name(thread.name<"__doc__">()); doc.is<Str>() && !doc.as<Str>().is_ascii())
        TRY(to_utf8(thread, doc.as<Str>()));
    TRY(wrap_function<ClassMethod>(thread, body, thread.name<"__init_subclass__">()));
    TRY(wrap_function<ClassMethod>(thread, body, thread.name<"__class_getitem__">()));
    TRY(fill_cell(thread, body, thread.name<"__classcell__">(), type));
    return fill_cell(thread, body, thread.name<"__classdictcell__">(), body);
}

Result<void> add_defaults(Thread& thread, Type& type) {
    TRY(type.dict->set_default(thread, thread.name<"__doc__">(), None));
    if (type.dict->get_name(thread.name<"__eq__">()) && semantics(thread).equality_removes_hash)
        TRY(type.dict->set_default(thread, thread.name<"__hash__">(), None));
    return {};
}

// The first class in the MRO that is a sequence or a mapping to `match` decides.
void settle_match_flags(Type& type) {
    constexpr uint32_t collection_flags = MatchesAsSequence | MatchesAsMapping;
    type.flags &= ~collection_flags;
    for (Value entry : *type.mro) {
        if (!(type.flags & collection_flags))
            type.flags |= entry.as<Type>().flags & collection_flags;
    }
}

Result<void> call_set_names(Thread& thread, Type& type) {
    Ref<Dict> entries = TRY(type.dict->copy(thread));
    for (size_t at = 0; DictEntry* entry = entries->next(at);) {
        if (!entry->key.is<Str>())
            TRY(warn(thread, Exc::RuntimeWarning, "non-string key in the __dict__ of class " + type.display_name));
        Owned method = TRY(find_special(thread, entry->value, thread.name<"__set_name__">()));
        if (!method || call(thread, method, type, entry->key).ok())
            continue;
        Ref<Exception> error = thread.take_exception();
        Ref<Str> note = TRY(format_str(thread, "Error calling __set_name__ on '{}' instance {} in '{}'",
                                       TypeName{entry->value}, Repr{entry->key}, type));
        TRY(call_method(thread, error, "add_note", note));
        return thread.restore(std::move(error));
    }
    return {};
}

Result<void> call_init_subclass(Thread& thread, Type& type, Args keywords) {
    if (!type.is_subtype_of(type))  // Its custom MRO leaves it out.
        return thread.raise(Exc::TypeError,
                            "super(type, obj): obj (type {}) is not an instance or subtype of type ({}).", type, type);
    Owned method = lookup_after(type, type, thread.name<"__init_subclass__">());
    if (method)
        TRY(call_with(thread, TRY(bind_descriptor(thread, method, {}, type)), keywords));
    return {};
}

Result<Ref<Type>> build_class(Thread& thread, Type& metatype, Str& name, Tuple& bases, const Dict& body) {
    Ref<Type> base = *TRY(choose_base(thread, bases));
    Ref<Dict> dict = TRY(body.copy(thread));
    Additions additions = TRY(read_slots(thread, name, *base, bases, *dict));
    std::string display_name = TRY(to_utf8(thread, name));
    if (display_name.find('\0') != std::string::npos)
        return thread.raise(Exc::ValueError, "type name must not contain null characters");

    Ref<Type> type = allocate_type(thread, metatype, *base);
    type->display_name = std::move(display_name);
    type->name = type->qualified_name = name;
    type->bases = bases;
    type->dict = std::move(dict);
    type->dict->spare |= class_namespace_bit;
    type->flags = IsClass | Subclassable | (additions.dict ? HasDict : 0u) |
                  (additions.weak_references ? WeaklyReferenceable : 0u);
    inherit_flags(*type, *base);
    type->details->member_names = additions.members;
    type->details->member_count += additions.members.size();
    // A custom mro() gets to use the class before its own slots and shape are known.
    type->slots = base->slots;
    type->slots.construct = nullptr;
    type->slots.next_pair = nullptr;
    type->instance_shape = &root_shape(*type, default_attribute_capacity);

    TRY(complete_namespace(thread, *type));
    TRY(add_descriptors(thread, *type, additions));
    TRY(add_defaults(thread, *type));
    TRY(compute_mro(thread, *type));
    unregister_from_bases(*type);
    register_with_bases(*type);
    settle_match_flags(*type);
    derive_first_slots(thread, *type);
    settle_instance_shape(*type, expected_attribute_count(thread, *type));
    return type;
}

}  // namespace

Result<Owned> create_class(Thread& thread, Type& metatype, Str& name, Tuple& bases, Dict& body, Args keywords) {
    for (Value base : bases) {
        if (!base.is<Type>() && TRY(find_attr(thread, base, thread.name<"__mro_entries__">())))
            return thread.raise(Exc::TypeError, "type() doesn't support MRO entry resolution; use types.new_class()");
    }
    Ref<Type> winner = *TRY(most_derived_metatype(thread, metatype, bases));
    Str& new_name = thread.name<"__new__">();
    if (winner.get() != &metatype && winner->lookup(thread, new_name) != thread.type<Type>().lookup(thread, new_name)) {
        std::vector<Value> arguments{winner, name, bases, body};
        arguments.insert(arguments.end(), keywords.values, keywords.values + keywords.keyword_count());
        return call_with(thread, TRY(get_attr(thread, winner, new_name)), Args{arguments.data(), 4, keywords.names});
    }
    Ref<Tuple> real_bases = bases.length() == 0 ? Tuple::of(thread, {thread.type(Kind::Object)}) : Ref<Tuple>{bases};
    Ref<Type> type = TRY(build_class(thread, *winner, name, *real_bases, body));
    if (semantics(thread).has_class_hooks) {
        TRY(call_set_names(thread, *type));
        TRY(call_init_subclass(thread, *type, keywords));
    }
    return type;
}

Result<Ref<Type>> create_own_class(Thread& thread, Type& metatype, Type& root, Str& name, Tuple& bases, Dict& body) {
    Ref<Dict> dict = TRY(body.copy(thread));
    Ref<Type> type = allocate_type(thread, metatype, root);
    type->display_name = root.display_name;
    type->name = type->qualified_name = name;
    type->bases = bases;
    type->dict = std::move(dict);
    type->flags = IsClass | HasOwnModel | Subclassable | HasDict | WeaklyReferenceable;
    type->instance_shape = &root_shape(*type, default_attribute_capacity);
    TRY(compute_mro(thread, *type));
    register_with_bases(*type);
    derive_slots(thread, *type);
    settle_instance_shape(*type, expected_attribute_count(thread, *type));
    return type;
}

void expect_attribute_names(Thread& thread, Type& type, const Tuple& names) {
    for (Value name : names) {
        if (name.is<Str>())
            type.details->expected_names.emplace_back(name.as<Str>());
    }
    settle_instance_shape(type, expected_attribute_count(thread, type));
}

}  // namespace pycore
