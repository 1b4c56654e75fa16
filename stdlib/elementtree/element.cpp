// Element: its attributes, its children as a sequence, and copying.
#include "elementtree.h"
#include "pycore/classes.h"
#include "pycore/constructors.h"

namespace pycore::elementtree {
namespace {

Result<Ref<Dict>> copy_unless_empty(Thread& thread, const Dict* attributes) {
    return attributes && attributes->length() > 0 ? attributes->copy(thread) : Ref<Dict>{};
}

// From `attrib={}, **extra`, which follow `earlier` parameters of the function.
Result<Ref<Dict>> read_attributes(Thread& thread, const char* function, size_t earlier, Args args) {
    if (args.count > 1) {
        return thread.raise(Exc::TypeError, "{}() takes at most {} arguments ({} given)", function, earlier + 1,
                            earlier + args.count);
    }
    if (args.count == 1 && !args[0].is<Dict>())
        return thread.raise(Exc::TypeError, "{}() argument {} must be dict, not {}", function, earlier + 1,
                            TypeName{args[0]});
    Value given = args.count == 1 ? args[0] : Value{};
    Ref<Dict> extra = args.names ? TRY(keywords_to_dict(thread, args)) : nullptr;
    Owned by_keyword = extra && !given ? TRY(extra->pop(thread, thread.name<"attrib">())) : Owned{};
    if (by_keyword && !(given = by_keyword).is<Dict>())
        return thread.raise(Exc::TypeError, "attrib must be dict, not {}", TypeName{given});
    Ref<Dict> attributes = TRY(copy_unless_empty(thread, given.as_if<Dict>()));
    if (attributes && extra)
        TRY(attributes->merge(thread, extra));
    return attributes ? attributes : extra;
}

Result<void> element_init(Thread& thread, Element& self, Value tag, Args attributes) {
    if (Ref<Dict> given = TRY(read_attributes(thread, "Element", 1, attributes)))
        self.attributes = std::move(given);
    self.tag = tag;
    self.text = self.tail = None;
    return {};
}

Result<void> expect_element(Thread& thread, Value value) {
    if (!value.is<Element>())
        return thread.raise(Exc::TypeError, "expected an Element, not \"{}\"", TypeName{value});
    return {};
}

Result<Ref<List>> list_elements(Thread& thread, Value iterable) {
    if (!is_iterable(thread, iterable))
        return thread.raise(Exc::TypeError, "expected sequence, not \"{}\"", TypeName{iterable});
    Ref<List> elements = TRY(List::from_iterable(thread, iterable));
    for (Value element : elements->values())
        TRY(expect_element(thread, element));
    return elements;
}

Result<void> append_child(Thread& thread, Element& self, Element& child) {
    return self.child_list(thread).append(thread, child);
}

Result<void> append_element(Thread& thread, Element& self, Value child) {
    if (!child.is<Element>())
        return thread.raise(Exc::TypeError, "append() argument 1 must be {}, not {}", thread.type<Element>(),
                            TypeName{child});
    return append_child(thread, self, child.as<Element>());
}

Result<void> extend(Thread& thread, Element& self, Value iterable) {
    Ref<List> elements = TRY(list_elements(thread, iterable));
    return self.child_list(thread).append_all(thread, elements->values());
}

Result<void> insert(Thread& thread, Element& self, Index position, Element& child) {
    Index count = self.child_count();
    return self.child_list(thread).insert(
        thread, position < 0 ? std::max<Index>(position + count, 0) : std::min(position, count), child);
}

Result<void> remove(Thread& thread, Element& self, Element& unwanted) {
    for (Index position = 0; position < self.child_count(); ++position) {
        if (!TRY(same_or_equal(thread, Owned{self.child(position)}, unwanted)))
            continue;
        if (position < self.child_count())
            self.children->remove_at(position);
        return {};
    }
    return thread.raise(Exc::ValueError, "list.remove(x): x not in list");
}

void clear(Thread&, Element& self) {
    self.attributes = nullptr;
    if (self.children)
        self.children->clear();
    self.text = self.tail = None;
}

Result<Owned> get_attribute(Thread& thread, Element& self, Value key, Value fallback) {
    Ref<Dict> attributes = self.attributes;
    Value value = attributes ? TRY(attributes->get(thread, key)) : Value{};
    return value ? value : fallback;
}

Result<void> set_attribute(Thread& thread, Element& self, Value key, Value value) {
    return Ref<Dict> { self.attribute_dict(thread) } -> set(thread, key, value);
}

template <bool WithValues>
Result<Ref<List>> list_attributes(Thread& thread, Element& self) {
    Ref<List> listed = make<List>(thread);
    for (size_t at = 0; DictEntry* entry = self.attributes ? self.attributes->next(at) : nullptr;)
        TRY(listed->append(thread, WithValues ? Owned{Tuple::of(thread, {entry->key, entry->value})} : entry->key));
    return listed;
}

Result<Ref<Element>> make_like(Thread& thread, Value, Value tag, Dict& attributes) {
    return make_element(thread, tag, TRY(copy_unless_empty(thread, &attributes)));
}

Result<Ref<List>> copy_children(Thread& thread, const Element& self) {
    return List::from(thread, self.children ? self.children->values() : Values{});
}

Result<Ref<Element>> shallow_copy(Thread& thread, Element& self) {
    Ref<Element> copy = make_element(thread, self.tag, self.attributes);
    copy->text = self.text;
    copy->tail = self.tail;
    copy->children = TRY(copy_children(thread, self));
    return copy;
}

Result<Ref<Element>> deep_copy(Thread& thread, Element& self, Dict& memo);

bool holds_only_text(const Dict& dict) {
    for (size_t at = 0; const DictEntry* entry = dict.next(at);) {
        if (!entry->key.is_exact<Str>() || !entry->value.is_exact<Str>())
            return false;
    }
    return true;
}

// What nothing else refers to cannot be in the memo, so it need not go through copy.deepcopy().
Result<Owned> deep_copy_member(Thread& thread, Value member, Dict& memo) {
    if (member.is_none() || member.is_exact<Str>())
        return member;
    bool is_unshared = member.is_object() && member.object().refcount == 1;
    Owned kept = member;
    if (is_unshared && member.is_exact<Dict>() && holds_only_text(member.as<Dict>()))
        return member.as<Dict>().copy(thread);
    if (is_unshared && &type_of(thread, member) == &thread.type<Element>())
        return deep_copy(thread, member.as<Element>(), memo);
    return call(thread, TRY(import_attr(thread, "copy", "deepcopy")), member, memo);
}

Result<void> set_attributes(Thread& thread, Element& self, Value given);

Result<Ref<Element>> deep_copy(Thread& thread, Element& self, Dict& memo) {
    TRY(thread.check_stack(" in Element.__deepcopy__"));
    Ref<Element> copy = make_element(thread, TRY(deep_copy_member(thread, self.tag, memo)), nullptr);
    if (self.attributes)
        TRY(set_attributes(thread, *copy, TRY(deep_copy_member(thread, self.attributes, memo))));
    copy->text = TRY(deep_copy_member(thread, self.text, memo));
    copy->tail = TRY(deep_copy_member(thread, self.tail, memo));
    for (Index position = 0; position < self.child_count(); ++position) {
        Owned child = TRY(deep_copy_member(thread, self.child(position), memo));
        TRY(expect_element(thread, child));
        TRY(append_child(thread, *copy, child.as<Element>()));
    }
    return copy;
}

Result<Ref<Dict>> get_state(Thread& thread, Element& self) {
    Ref<Dict> state = make<Dict>(thread);
    TRY(state->set_name(thread, "tag", self.tag));
    TRY(state->set_name(thread, "_children", TRY(copy_children(thread, self))));
    TRY(state->set_name(thread, "attrib", self.attributes ? self.attributes : make<Dict>(thread)));
    TRY(state->set_name(thread, "text", self.text));
    TRY(state->set_name(thread, "tail", self.tail));
    return state;
}

Result<void> set_state(Thread& thread, Element& self, Value state) {
    if (!state.is_exact<Dict>())
        return thread.raise(Exc::TypeError, "Don't know how to unpickle \"{}\" as an Element", Repr{state});
    auto part = [&](const char* name) -> Owned { return state.as<Dict>().get_name(thread, name); };
    Owned tag = part("tag");
    if (!tag)
        return thread.raise(Exc::TypeError, "tag may not be NULL");
    self.tag = tag;
    self.text = part("text").or_none();
    self.tail = part("tail").or_none();
    if (Owned children = part("_children")) {
        if (!children.is<List>())
            return thread.raise(Exc::TypeError, "'_children' is not a list");
        self.children = TRY(list_elements(thread, children));
    }
    Owned attributes = part("attrib");
    return attributes ? set_attributes(thread, self, attributes) : Result<void>{};
}

size_t size_in_bytes(Thread&, Element& self) {
    return self.shape->instance_size + (self.children ? sizeof(List) + self.children->capacity * sizeof(Owned) : 0);
}

template <auto Member>
Value get_member(Thread&, Element& self) {
    return self.*Member;
}

Raised refuse_deletion(Thread& thread) { return thread.raise(Exc::AttributeError, "can't delete element attribute"); }

template <auto Member>
Result<void> set_member(Thread& thread, Element& self, Value value) {
    if (!value)
        return refuse_deletion(thread);
    self.*Member = value;
    return {};
}

Value get_attributes(Thread& thread, Element& self) { return self.attribute_dict(thread); }

Result<void> set_attributes(Thread& thread, Element& self, Value given) {
    if (!given)
        return refuse_deletion(thread);
    if (!given.is<Dict>())
        return thread.raise(Exc::TypeError, "attrib must be dict, not {}", TypeName{given});
    self.attributes = given.as<Dict>();
    return {};
}

Result<Index> position_of(Thread& thread, const Element& self, Value key, const char* complaint) {
    if (!has_index(thread, key))
        return thread.raise(Exc::TypeError, "element indices must be integers");
    Index position = TRY(to_index(thread, key, Exc::IndexError));
    if (position < -self.child_count() || position >= self.child_count())
        return thread.raise(Exc::IndexError, complaint);
    return position < 0 ? position + self.child_count() : position;
}

Result<Owned> get_child(Thread& thread, Value element, Value key) {
    auto& self = element.as<Element>();
    if (key.is<Slice>())
        return get_item(thread, Owned{self.child_list(thread)}, key);
    return self.child(TRY(position_of(thread, self, key, "child index out of range")));
}

Result<void> set_child(Thread& thread, Value element, Value key, Value value) {
    auto& self = element.as<Element>();
    if (key.is<Slice>()) {
        Ref<List> replacements = value ? TRY(list_elements(thread, value)) : nullptr;
        return set_item(thread, Owned{self.child_list(thread)}, key, replacements);
    }
    Index position = TRY(position_of(thread, self, key, "child assignment index out of range"));
    if (value)
        TRY(expect_element(thread, value));
    return set_item(thread, Owned{self.children}, Value::small_int(position), value);
}

// A list's own iterator would give the list away through __reduce__.
struct ChildIterator : Object {
    static const TypeSpec spec;
    explicit ChildIterator(Element& iterated) : parent{iterated} {}
    void trace(Tracer& tracer) { tracer(parent); }

    Ref<Element> parent;  // Null once exhausted.
    Index position = 0;
};

Result<Owned> next_child(Thread&, Value iterator) {
    auto& self = iterator.as<ChildIterator>();
    if (self.parent && self.position < self.parent->child_count())
        return self.parent->child(self.position++);
    self.parent = nullptr;
    return Owned{};
}

constinit const TypeSpec ChildIterator::spec{
    .name = "_elementtree._child_iterator", .layout = &layout_of<ChildIterator>, .slots = [](Slots& slots) {
        slots.iter = iterate_self;
        slots.next = next_child;
    }};

void element_slots(Slots& slots) {
    slots.get_item = get_child;
    slots.set_item = set_child;
    slots.length = [](Thread&, Value self) -> Result<Index> { return self.as<Element>().child_count(); };
    slots.iter = [](Thread& thread, Value self) -> Result<Owned> {
        return make<ChildIterator>(thread, self.as<Element>());
    };
    slots.truth = [](Thread& thread, Value self) -> Result<bool> {
        TRY(warn(thread, Exc::DeprecationWarning,
                 "Testing an element's truth value will always return True in future versions.  "
                 "Use specific 'len(elem)' or 'elem is not None' test instead."));
        return self.as<Element>().child_count() > 0;
    };
    slots.repr = [](Thread& thread, Value self) -> Result<Ref<Str>> {
        ReprGuard guard{thread, self};
        if (guard.is_nested())
            return thread.raise(Exc::RuntimeError, "reentrant call inside {}.__repr__", TypeName{self});
        return format_str(thread, "<Element {} at {}>", Repr{Owned{self.as<Element>().tag}}, address_of(self));
    };
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Element>>("Makes an element whose tag is None."),
    method<"__init__(self, tag, /, *args, **kwargs)", element_init>(
        "Takes a tag, a dict of attributes, and more by name."),
    method<"append(self, subelement, /)", append_element>("Adds a last child."),
    method<"extend(self, elements, /)", extend>("Adds several children."),
    method<"insert(self, index, subelement, /)", insert>("Adds a child before a position."),
    method<"remove(self, subelement, /)", remove>("Removes a child."),
    method<"clear(self, /)", clear>("Removes everything but the tag."),
    method<"get(self, /, key, default=None)", get_attribute>("Gives an attribute's value, or the default."),
    method<"set(self, key, value, /)", set_attribute>("Sets an attribute."),
    method<"keys(self, /)", list_attributes<false>>("Lists the attributes' names."),
    method<"items(self, /)", list_attributes<true>>("Lists the attributes as pairs."),
    method<"makeelement(self, tag, attrib, /)", make_like>("Makes a new element."),
    method<"__copy__(self, /)", shallow_copy>("Gives an element with the same children."),
    method<"__deepcopy__(self, memo, /)", deep_copy>("Copies the whole subtree."),
    method<"__getstate__(self, /)", get_state>("Gives what pickling saves."),
    method<"__setstate__(self, state, /)", set_state>("Restores what pickling saved."),
    method<"__sizeof__(self, /)", size_in_bytes>("Gives the bytes that it takes."),
};

constexpr PropertyDef properties[] = {
    property<get_member<&Element::tag>, set_member<&Element::tag>>("tag"),
    property<get_member<&Element::text>, set_member<&Element::text>>("text", "What comes before the first child."),
    property<get_member<&Element::tail>, set_member<&Element::tail>>("tail", "What comes after the end tag."),
    property<get_attributes, set_attributes>("attrib"),
};

}  // namespace

constinit const TypeSpec Element::spec{.name = "xml.etree.ElementTree.Element",
                                       .doc = "An XML element: a tag, attributes, text, and a sequence of children.",
                                       .layout = &layout_of<Element>,
                                       .flags = Subclassable | WeaklyReferenceable,
                                       .methods = methods,
                                       .properties = properties,
                                       .slots = element_slots,
                                       .finish = add_search_methods};

Ref<Element> make_element(Thread& thread, Value tag, Ref<Dict> attributes) {
    Ref<Element> element = make<Element>(thread);
    element->tag = tag;
    element->attributes = std::move(attributes);
    return element;
}

Result<Ref<Element>> add_sub_element(Thread& thread, Element& parent, Value tag, Args attributes) {
    Ref<Element> child = make_element(thread, tag, TRY(read_attributes(thread, "SubElement", 2, attributes)));
    TRY(append_child(thread, parent, *child));
    return child;
}

}  // namespace pycore::elementtree
