// Finding children by tag, and walking a subtree.
#include "elementtree.h"
#include "pycore/type_methods.h"

namespace pycore::elementtree {
namespace {

// Whether it names children by their tag, so that Lib's ElementPath is not needed.
bool is_plain_tag(Value path, Value namespaces) {
    if (!path.is<Str>() || !namespaces.is_none())
        return false;
    const Str& text = path.as<Str>();
    if (text.length() >= 3 && text[0] == '{' && (text[1] == '}' || (text[1] == '*' && text[2] == '}')))
        return false;
    bool is_in_namespace = false;
    for (Index position = 0; position < text.length(); ++position) {
        CodePoint character = text[position];
        if (character == '{' || character == '}')
            is_in_namespace = character == '{';
        else if (!is_in_namespace && std::u32string_view{U"/*[@."}.find(character) != std::u32string_view::npos)
            return false;
    }
    return true;
}

Result<bool> has_tag(Thread& thread, const Element& element, Value tag) {
    if (element.tag.is_exact<Str>() && tag.is_exact<Str>())
        return element.tag == tag || element.tag.as<Str>().equals(tag.as<Str>());
    return same_or_equal(thread, Owned{element.tag}, tag);
}

// Looks from `position` on, and moves it past what it finds. Null if there is none.
Result<Ref<Element>> next_with_tag(Thread& thread, Element& parent, Value tag, Index& position) {
    while (position < parent.child_count()) {
        Ref<Element> child = parent.child(position++);
        if (TRY(has_tag(thread, *child, tag)))
            return child;
    }
    return nullptr;
}

template <class... Arguments>
Result<Owned> search_path(Thread& thread, Str& function, const Arguments&... arguments) {
    Owned& module = thread.state<State>().element_path;
    if (!module)
        module = TRY(import_module(thread, "xml.etree.ElementPath"));
    return call_method(thread, module, function, arguments...);
}

Result<Owned> find(Thread& thread, Element& self, Value path, Value namespaces) {
    if (!is_plain_tag(path, namespaces))
        return search_path(thread, thread.name<"find">(), self, path, namespaces);
    Index position = 0;
    return TRY(next_with_tag(thread, self, path, position)).or_none();
}

Result<Owned> find_text(Thread& thread, Element& self, Value path, Value fallback, Value namespaces) {
    if (!is_plain_tag(path, namespaces))
        return search_path(thread, thread.name<"findtext">(), self, path, fallback, namespaces);
    Index position = 0;
    Ref<Element> found = TRY(next_with_tag(thread, self, path, position));
    return !found ? fallback : found->text.is_none() ? Value{*thread.builtins.empty_str} : found->text.get();
}

Result<Owned> find_all(Thread& thread, Element& self, Value path, Value namespaces) {
    if (!is_plain_tag(path, namespaces))
        return search_path(thread, thread.name<"findall">(), self, path, namespaces);
    Ref<List> found = make<List>(thread);
    for (Index position = 0; Ref<Element> child = TRY(next_with_tag(thread, self, path, position));)
        TRY(found->append(thread, child));
    return found;
}

Result<Owned> iterate_found(Thread& thread, Value self, Value path, Value namespaces) {
    return search_path(thread, thread.name<"iterfind">(), self, path, namespaces);
}

// Goes through a subtree in document order, as it is at each step.
struct Walk : Object {
    static const TypeSpec spec;
    struct Level {
        Ref<Element> parent;
        Index next_child = 0;
    };
    void trace(Tracer& tracer) {
        tracer(root, tag);
        for (Level& level : levels)
            tracer(level.parent);
    }

    Ref<Element> root;  // Until the first step.
    Owned tag;          // None for all elements; empty for text.
    std::vector<Level> levels;
};

// Goes down to the next element and gives true, or else up from the current one. `element` is set to it.
bool take_step(Walk& self, Ref<Element>& element) {
    if (self.root) {
        element = std::move(self.root);
    } else if (Walk::Level& level = self.levels.back(); level.next_child < level.parent->child_count()) {
        element = level.parent->child(level.next_child++);
    } else {
        element = std::move(level.parent);
        self.levels.pop_back();
        return false;
    }
    self.levels.push_back({element});
    return true;
}

Result<Owned> walk_next(Thread& thread, Value walk) {
    auto& self = walk.as<Walk>();
    while (self.root || !self.levels.empty()) {
        Ref<Element> element;
        bool is_entered = take_step(self, element);
        if (self.tag) {
            if (is_entered && (self.tag.is_none() || TRY(has_tag(thread, *element, self.tag))))
                return element;
        } else if (is_entered || !self.levels.empty()) {
            if (Owned text = is_entered ? element->text : element->tail; TRY(is_true(thread, text)))
                return text;
        }
        TRY(thread.poll());
    }
    return Owned{};
}

constinit const TypeSpec Walk::spec{
    .name = "_elementtree._element_iterator", .layout = &layout_of<Walk>, .slots = [](Slots& slots) {
        slots.iter = iterate_self;
        slots.next = walk_next;
    }};

Ref<Walk> walk_text(Thread& thread, Element& self) {
    Ref<Walk> walk = make<Walk>(thread);
    walk->root = self;
    return walk;
}

Ref<Walk> walk_elements(Thread& thread, Element& self, Value tag) {
    Ref<Walk> walk = walk_text(thread, self);
    walk->tag = tag.is<Str>() && tag.as<Str>().equals("*") ? None : tag;
    return walk;
}

constexpr MethodDef methods[] = {
    method<"find(self, /, path, namespaces=None)", find>("Gives the first element that a path selects, or None."),
    method<"findtext(self, /, path, default=None, namespaces=None)", find_text>("Gives the text of that element."),
    method<"findall(self, /, path, namespaces=None)", find_all>("Lists the elements that a path selects."),
    method<"iterfind(self, /, path, namespaces=None)", iterate_found>(
        "Iterates over the elements that a path selects."),
    method<"iter(self, /, tag=None)", walk_elements>("Iterates over the subtree's elements, or those with a tag."),
    method<"itertext(self, /)", walk_text>("Iterates over the subtree's pieces of text."),
};

}  // namespace

Result<void> add_search_methods(Thread& thread, Type& element_type) {
    return add_methods(thread, element_type, methods);
}

}  // namespace pycore::elementtree
