// Between the arena's nodes and Python's objects, field by field.
#include "node_classes.h"

namespace pycore::ast {
namespace {

using PythonList = pycore::List;

constexpr int32_t Span::* span_members[] = {&Span::line, &Span::column, &Span::end_line, &Span::end_column};

// Calls `visitor` with a zero of the type in which one item of the field is held.
template <class Visitor>
auto with_item_type(const FieldInfo& field, Visitor visitor) {
    if (field.holds_nodes())
        return visitor(static_cast<Node*>(nullptr));
    if (field.holds_enumerators())
        return visitor(uint8_t{});
    if (field.type == FieldType::Identifier)
        return visitor(static_cast<Str*>(nullptr));
    return field.type == FieldType::Integer ? visitor(int32_t{}) : visitor(Value{});
}

class Exporter {
public:
    Exporter(Thread& thread, const NodeClasses& classes) : thread_{thread}, classes_{classes} {}

    Result<Owned> item(const Node* node, FieldType = {}) {
        if (!node)
            return None;
        TRY(thread_.check_stack(" during ast construction"));
        const NodeInfo& info = describe(node->node_kind);
        const NodeClasses::Concrete& concrete = classes_.of(node->node_kind);
        Owned object = make_as<Object>(thread_, *concrete.type);
        for (size_t position = 0; position < info.fields.size(); ++position) {
            Owned value = TRY(field_of(*node, info.fields[position]));
            TRY(set_attr(thread_, object, concrete.field_names->values()[position].as<Str>(), value));
        }
        for (size_t position = 0; has_positions(info.family) && position < std::size(span_members); ++position)
            TRY(set_attr(thread_, object, classes_.position_attributes->values()[position].as<Str>(),
                         Value::small_int(node->span.*span_members[position])));
        return object;
    }

private:
    Result<Owned> item(uint8_t number, FieldType type) {
        return classes_.enumerators[static_cast<size_t>(type)][number];
    }
    Result<Owned> item(Str* name, FieldType) { return name ? Value{*name} : None; }
    Result<Owned> item(int32_t number, FieldType) { return Value::small_int(number); }
    Result<Owned> item(Value value, FieldType) { return value ? value : None; }

    Result<Owned> field_of(const Node& node, const FieldInfo& field) {
        return with_item_type(field, [&]<class T>(T) -> Result<Owned> {
            if (field.count != FieldCount::Many)
                return item(field.in<T>(node), field.type);
            Seq<T> items = field.in<Seq<T>>(node);
            Ref<PythonList> list = TRY(PythonList::with_capacity(thread_, static_cast<Index>(items.size())));
            for (T each : items)
                list->append_reserved(TRY(item(each, field.type)));
            return list;
        });
    }

    Thread& thread_;
    const NodeClasses& classes_;
};

class Importer {
public:
    Importer(Thread& thread, const NodeClasses& classes, Tree& tree)
        : thread_{thread}, classes_{classes}, tree_{tree} {}

    Result<void> read(Value object, FieldType family, Node*& node) {
        bool is_single_class = NodeClasses::is_single_class(family);
        if (object.is_none() && !is_single_class)
            return {};
        Span span;
        if (has_positions(family) && !is_single_class)
            span = TRY(span_of(object, family));
        NodeKind kind = TRY(kind_of(object, family));
        const NodeInfo& info = describe(kind);
        if (thread_.check_stack().failed()) {
            thread_.take_exception();
            return thread_.raise(Exc::RecursionError, "maximum recursion depth exceeded while traversing '{}' node",
                                 name_of(family));
        }
        node = new (tree_.make_seq<char>(info.size).data()) Node{kind, span};
        for (size_t position = 0; position < info.fields.size(); ++position)
            TRY(read_field(object, classes_.of(kind).field_names->values()[position].as<Str>(), info.fields[position],
                           *node));
        if (has_positions(family) && is_single_class)
            node->span = TRY(span_of(object, family));
        for (const FieldInfo& field : info.fields) {
            bool is_pointer = field.holds_nodes() || field.type == FieldType::Identifier;
            if (is_pointer && field.count == FieldCount::One && !field.in<void*>(*node))
                return thread_.raise(Exc::ValueError, "field '{}' is required for {}", field.name, info.name);
        }
        return {};
    }

private:
    Raised reject(Value object, FieldType family) {
        return thread_.raise(Exc::TypeError, "expected some sort of {}, but got {}", name_of(family), Repr{object});
    }
    Raised missing(const Str& field, const char* owner) {
        return thread_.raise(Exc::TypeError, "required field \"{}\" missing from {}", field, owner);
    }

    Result<NodeKind> kind_of(Value object, FieldType family) {
        // An exact class is the usual case, and far cheaper to test for.
        for (bool is_exact : {true, false}) {
            for (size_t number = 0; number < node_kind_count; ++number) {
                auto kind = static_cast<NodeKind>(number);
                Type& type = *classes_.of(kind).type;
                if ((is_exact && &type != &type_of(thread_, object)) || describe(kind).family != family)
                    continue;
                if (is_exact || NodeClasses::is_single_class(family) || TRY(is_instance(thread_, object, type)))
                    return kind;
            }
        }
        return reject(object, family);
    }

    Result<Span> span_of(Value object, FieldType family) {
        Span span;
        for (size_t position = 0; position < std::size(span_members); ++position) {
            Str& name = classes_.position_attributes->values()[position].as<Str>();
            Owned value = TRY(find_attr(thread_, object, name));
            bool is_optional = position >= 2 && family != FieldType::Pattern && family != FieldType::TypeParam;
            if (is_optional && (!value || value.is_none()))
                span.*span_members[position] = span.*span_members[position - 2];
            else if (!value)
                return missing(name, name_of(family));
            else
                TRY(read(value, FieldType::Integer, span.*span_members[position]));
        }
        return span;
    }

    Result<void> read(Value object, FieldType enumeration, uint8_t& number) {
        const std::vector<Owned>& enumerators = classes_.enumerators[static_cast<size_t>(enumeration)];
        for (number = 0; number < enumerators.size(); ++number) {
            if (TRY(is_instance(thread_, object, type_of(thread_, enumerators[number]))))
                return {};
        }
        return reject(object, enumeration);
    }

    Result<void> read(Value object, FieldType, Str*& name) {
        if (object.is_none())
            return {};
        if (!object.is_exact<Str>())
            return thread_.raise(Exc::TypeError, "AST identifier must be of type str");
        name = &tree_.keep(intern(thread_, object.as<Str>())).as<Str>();
        return {};
    }

    Result<void> read(Value object, FieldType, int32_t& number) {
        if (!is_int(object))
            return thread_.raise(Exc::ValueError, "invalid integer value: {}", Repr{object});
        number = TRY(convert<int32_t>(thread_, object, {}));
        return {};
    }

    Result<void> read(Value object, FieldType type, Value& value) {
        if (type == FieldType::String && !object.is_exact<Str>() && !object.is_exact<Bytes>())
            return thread_.raise(Exc::TypeError, "AST string must be of type str");
        value = tree_.keep(object);
        return {};
    }

    Result<void> read_field(Value object, Str& name, const FieldInfo& field, Node& node) {
        const char* owner = describe(node.node_kind).name;
        Owned value = TRY(find_attr(thread_, object, name));
        return with_item_type(field, [&]<class T>(T absent) -> Result<void> {
            if (field.count != FieldCount::Many) {
                field.in<T>(node) = absent;
                if (field.count == FieldCount::Maybe && (!value || value.is_none()))
                    return {};
                return value ? read(value, field.type, field.in<T>(node)) : missing(name, owner);
            }
            if (!value)
                return {};
            auto* list = value.as_if<PythonList>();
            if (!list)
                return thread_.raise(Exc::TypeError, "{} field \"{}\" must be a list, not a {}", owner, name,
                                     *type_of(thread_, value).name);
            Seq<T> items = field.in<Seq<T>>(node) = tree_.make_seq<T>(list->length());
            for (size_t position = 0; position < items.size(); ++position) {
                TRY(read(Owned{list->values()[position]}, field.type, items[position]));
                if (list->values().size() != items.size())
                    return thread_.raise(Exc::RuntimeError, "{} field \"{}\" changed size during iteration", owner,
                                         name);
            }
            return {};
        });
    }

    Thread& thread_;
    const NodeClasses& classes_;
    Tree& tree_;
};

}  // namespace

Result<Owned> convert_to_objects(Thread& thread, const Tree& tree) {
    return Exporter{thread, *TRY(NodeClasses::of(thread))}.item(tree.root);
}

Result<void> convert_from_objects(Thread& thread, Value object, ParseMode mode, Tree& tree) {
    constexpr NodeKind root_of_mode[] = {NodeKind::Module, NodeKind::Expression, NodeKind::Interactive,
                                         NodeKind::FunctionType};
    const NodeClasses& classes = *TRY(NodeClasses::of(thread));
    NodeKind expected = root_of_mode[static_cast<size_t>(mode)];
    Node* root = nullptr;
    if (TRY(is_instance(thread, object, classes.of(expected).type)))
        TRY(Importer{thread, classes, tree}.read(object, FieldType::Mod, root));
    if (!root || root->node_kind != expected)
        return thread.raise(Exc::TypeError, "expected {} node, got {}", describe(expected).name,
                            *type_of(thread, object).name);
    tree.root = static_cast<Mod*>(root);
    return {};
}

}  // namespace pycore::ast
