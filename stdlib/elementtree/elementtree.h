// What the parts of _elementtree share. Paths are searched, and trees written, by Lib.
#pragma once

#include "pycore/api.h"

namespace pycore::elementtree {

struct Element : Object {
    static const TypeSpec spec;
    static bool matches(const Object& object) { return object.shape->type->spec_of_layout == &spec; }
    void trace(Tracer& tracer) { tracer(tag, text, tail, attributes, children); }

    Index child_count() const { return children ? children->length() : 0; }
    Element& child(Index position) const { return (*children)[position].as<Element>(); }
    List& child_list(Thread& thread) { return children ? *children : *(children = make<List>(thread)); }
    Dict& attribute_dict(Thread& thread) { return attributes ? *attributes : *(attributes = make<Dict>(thread)); }

    Owned tag = None;
    Owned text = None;
    Owned tail = None;
    Ref<Dict> attributes;  // Each of these two is null until it is needed.
    Ref<List> children;    // Only elements. No program sees this list.
};

struct TreeBuilder : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) {
        tracer(root, open_elements, latest, text, more_text, element_factory, comment_factory, instruction_factory);
    }

    Result<Owned> start(Thread& thread, Value tag, Ref<Dict> attributes);  // These may be null.
    Result<Owned> end(Thread& thread);
    Result<void> add_text(Thread& thread, Value piece);
    Result<Owned> add_comment(Thread& thread, Value comment);
    Result<Owned> add_instruction(Thread& thread, Value target, Value data);

    Owned root;
    Ref<List> open_elements;
    Owned latest;  // What the text so far belongs to.
    bool is_in_tail = false;
    Owned text;
    Ref<List> more_text;  // All the pieces, once there are several.
    Owned element_factory;
    Owned comment_factory;
    Owned instruction_factory;
    bool inserts_comments = false;
    bool inserts_instructions = false;

private:
    Result<void> flush_text(Thread& thread);
    Result<Owned> add_aside(Thread& thread, Owned node, bool is_inserted);
};

struct State {
    Ref<Type> parse_error;
    Owned element_path;
    Owned comment_factory = None;
    Owned instruction_factory = None;
};

extern const TypeSpec parser_spec;

Ref<Element> make_element(Thread& thread, Value tag, Ref<Dict> attributes);
Result<Ref<Element>> add_sub_element(Thread& thread, Element& parent, Value tag, Args attributes);

// searching.cpp
Result<void> add_search_methods(Thread& thread, Type& element_type);

}  // namespace pycore::elementtree
