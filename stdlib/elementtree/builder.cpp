// TreeBuilder, and the module itself.
#include "elementtree.h"

namespace pycore::elementtree {
namespace {

bool is_plain_element(Thread& thread, Value node) { return node.is<Element>() && !type_of(thread, node).has(IsClass); }

Result<void> attach(Thread& thread, Value parent, Value child) {
    if (is_plain_element(thread, parent) && child.is<Element>())
        return parent.as<Element>().child_list(thread).append(thread, child);
    TRY(call_method(thread, parent, thread.name<"append">(), child));
    return {};
}

Owned innermost(const TreeBuilder& self) {
    Index depth = self.open_elements->length();
    return depth > 0 ? (*self.open_elements)[depth - 1] : Value{};
}

Ref<TreeBuilder> builder_new(Thread& thread, Type& type, Args) {
    Ref<TreeBuilder> self = make_as<TreeBuilder>(thread, type);
    self->open_elements = make<List>(thread);
    return self;
}

void builder_init(Thread& thread, TreeBuilder& self, Value elements, Value comments, Value instructions,
                  bool inserts_comments, bool inserts_instructions) {
    auto unless_none = [](Value given) { return given.is_none() ? Value{} : given; };
    State& state = thread.state<State>();
    self.element_factory = unless_none(elements);
    self.comment_factory = unless_none(comments.is_none() ? state.comment_factory.get() : comments);
    self.instruction_factory = unless_none(instructions.is_none() ? state.instruction_factory.get() : instructions);
    self.inserts_comments = inserts_comments;
    self.inserts_instructions = inserts_instructions;
}

Result<Owned> builder_start(Thread& thread, TreeBuilder& self, Value tag, Dict& attributes) {
    return self.start(thread, tag, attributes);
}
Result<Owned> builder_end(Thread& thread, TreeBuilder& self, Value) { return self.end(thread); }
Result<void> builder_data(Thread& thread, TreeBuilder& self, Value text) { return self.add_text(thread, text); }
Result<Owned> builder_comment(Thread& thread, TreeBuilder& self, Value text) { return self.add_comment(thread, text); }
Result<Owned> builder_instruction(Thread& thread, TreeBuilder& self, Value target, Value text) {
    return self.add_instruction(thread, target, text);
}
Value builder_close(Thread&, TreeBuilder& self) { return self.root; }

constexpr MethodDef builder_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", builder_new>("Makes a builder that has no tree yet."),
    method<"__init__(self, /, element_factory=None, *, comment_factory=None, pi_factory=None, insert_comments=False, "
           "insert_pis=False)",
           builder_init>("Chooses how nodes are made, and which go into the tree."),
    method<"start(self, tag, attrs, /)", builder_start>("Opens an element, and gives it."),
    method<"end(self, tag, /)", builder_end>("Closes the innermost element, and gives it."),
    method<"data(self, data, /)", builder_data>("Adds text."),
    method<"comment(self, comment, /)", builder_comment>("Makes a comment."),
    method<"pi(self, target, text=None, /)", builder_instruction>("Makes a processing instruction."),
    method<"close(self, /)", builder_close>("Gives the root."),
};

Result<Ref<Tuple>> set_factories(Thread& thread, Value comments, Value instructions) {
    for (auto [factory, name] : {std::pair{comments, "Comment"}, std::pair{instructions, "PI"}}) {
        if (!factory.is_none() && !is_callable(thread, factory))
            return thread.raise(Exc::TypeError, "{} factory must be callable, not {}", name, TypeName{factory});
    }
    State& state = thread.state<State>();
    return pack(thread, std::exchange(state.comment_factory, comments),
                std::exchange(state.instruction_factory, instructions));
}

constexpr MethodDef functions[] = {
    method<"SubElement(parent, tag, /, *args, **kwargs)", add_sub_element>(
        "Makes an element, as a parent's last child."),
    method<"_set_factories(comment_factory, pi_factory, /)", set_factories>(
        "Sets TreeBuilder's default factories, and gives the old ones."),
};

Result<void> initialize(Thread& thread, Module& module) {
    Ref<Type>& error = thread.state<State>().parse_error;
    if (!error)
        error = TRY(make_class(thread, "xml.etree.ElementTree.ParseError", thread.type(Exc::SyntaxError)));
    for (const TypeSpec* spec : {&Element::spec, &TreeBuilder::spec, &parser_spec})
        TRY(module.add_type(thread, thread.type(*spec)));
    return module.add_type(thread, *error);
}

constexpr ModuleSpec module_spec{.name = "_elementtree",
                                 .doc = "XML elements, and a parser that builds them.",
                                 .functions = functions,
                                 .initialize = initialize};

}  // namespace

constinit const TypeSpec TreeBuilder::spec{.name = "xml.etree.ElementTree.TreeBuilder",
                                           .doc = "Builds a tree from a parser's events.",
                                           .layout = &layout_of<TreeBuilder>,
                                           .flags = Subclassable,
                                           .methods = builder_methods};

Result<void> TreeBuilder::add_text(Thread& thread, Value piece) {
    if (!latest)
        return {};
    if (!text) {
        text = piece;
        return {};
    }
    if (!more_text)
        more_text = TRY(List::from(thread, borrow(&text, 1)));
    return more_text->append(thread, piece);
}

Result<void> TreeBuilder::flush_text(Thread& thread) {
    Owned whole = std::move(text);
    if (!whole)
        return {};
    if (Ref<List> pieces = std::move(more_text))
        whole = TRY(join(thread, *thread.builtins.empty_str, pieces->values()));
    Owned node = latest;
    if (is_plain_element(thread, node)) {
        Owned& place = is_in_tail ? node.as<Element>().tail : node.as<Element>().text;
        if (place.is_none()) {
            place = std::move(whole);
            return {};
        }
    }
    // A factory may have given it text of its own.
    Str& name = is_in_tail ? thread.name<"tail">() : thread.name<"text">();
    if (Owned earlier = TRY(get_attr(thread, node, name)); !earlier.is_none())
        whole = TRY(binary(thread, BinaryOp::Add, earlier, whole));
    return set_attr(thread, node, name, whole);
}

Result<Owned> TreeBuilder::start(Thread& thread, Value tag, Ref<Dict> attributes) {
    TRY(flush_text(thread));
    Owned node = element_factory
                     ? TRY(call(thread, Owned{element_factory}, tag, attributes ? attributes : make<Dict>(thread)))
                     : Owned{make_element(thread, tag, std::move(attributes))};
    if (Owned parent = innermost(*this))
        TRY(attach(thread, parent, node));
    else if (root)
        return thread.raise(*thread.state<State>().parse_error, "multiple elements on top level");
    else
        root = node;
    TRY(open_elements->append(thread, node));
    is_in_tail = false;
    latest = node;
    return node;
}

Result<Owned> TreeBuilder::end(Thread& thread) {
    TRY(flush_text(thread));
    if (open_elements->length() == 0)
        return thread.raise(Exc::IndexError, "pop from empty stack");
    Owned node = open_elements->remove_at(open_elements->length() - 1);
    is_in_tail = true;
    latest = node;
    return node;
}

Result<Owned> TreeBuilder::add_aside(Thread& thread, Owned node, bool is_inserted) {
    if (Owned parent = innermost(*this); parent && is_inserted) {
        TRY(flush_text(thread));
        TRY(attach(thread, parent, node));
        is_in_tail = true;
        latest = node;
    }
    return node;
}

Result<Owned> TreeBuilder::add_comment(Thread& thread, Value comment) {
    if (!comment_factory)
        return comment;
    return add_aside(thread, TRY(call(thread, Owned{comment_factory}, comment)), inserts_comments);
}

Result<Owned> TreeBuilder::add_instruction(Thread& thread, Value target, Value data) {
    if (!instruction_factory)
        return pack(thread, target, data);
    return add_aside(thread, TRY(call(thread, Owned{instruction_factory}, target, data)), inserts_instructions);
}

}  // namespace pycore::elementtree

PYCORE_MODULE(pycore::elementtree::module_spec)
