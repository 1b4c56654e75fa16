#include "node_classes.h"

#include <algorithm>

namespace pycore::ast {
namespace {

using PythonList = pycore::List;
using PythonTuple = pycore::Tuple;
using PythonDict = pycore::Dict;

template <class... Parts>
Result<void> deprecate(Thread& thread, std::string_view format, const Parts&... parts) {
    return warn(thread, Exc::DeprecationWarning, TRY(format_str(thread, format, parts...))->utf8());
}

Result<void> set_named(Thread& thread, Value object, Value name, Value value) {
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "attribute name must be string, not '{}'", TypeName{name});
    return set_attr(thread, object, *intern(thread, name.as<Str>()), value);
}

Result<Ref<PythonTuple>> names_in(Thread& thread, Type& type, Str& attribute) {
    Owned names = TRY(find_attr(thread, type, attribute));
    return names ? PythonTuple::from_iterable(thread, names) : PythonTuple::empty(thread);
}

// An optional field falls back on the class's None.
Result<void> give_default(Thread& thread, Value self, Value field_types, Value name) {
    Type& type = type_of(thread, self);
    Owned field_type = TRY(find_item(thread, field_types, name));
    if (!field_type)
        return deprecate(thread,
                         "Field '{}' is missing from {}._field_types. This will become an error in Python 3.15.",
                         StrOf{name}, type);
    const NodeClasses& classes = *TRY(NodeClasses::of(thread));
    const std::string& kind = type_of(thread, field_type).display_name;
    if (kind == "types.UnionType")
        return {};
    if (kind == "types.GenericAlias")
        return set_named(thread, self, name, make<PythonList>(thread));
    if (field_type == classes.base_of(FieldType::Context))
        return set_named(thread, self, name, classes.enumerators[static_cast<size_t>(FieldType::Context)][0]);
    return deprecate(
        thread, "{}.__init__ missing 1 required positional argument: '{}'. This will become an error in Python 3.15.",
        type, StrOf{name});
}

Result<void> node_init(Thread& thread, Value self, Args args) {
    Ref<Type> type = type_of(thread, self);
    Ref<PythonTuple> fields = TRY(names_in(thread, *type, thread.name<"_fields">()));
    auto count = static_cast<size_t>(fields->length());
    if (args.count > count)
        return thread.raise(Exc::TypeError, "{} constructor takes at most {} positional argument{}", *type->name, count,
                            count == 1 ? "" : "s");
    std::vector<bool> is_given(count);
    for (size_t position = 0; position < args.count; ++position) {
        TRY(set_named(thread, self, fields->values()[position], args[position]));
        is_given[position] = true;
    }
    for (size_t keyword = 0; keyword < args.keyword_count(); ++keyword) {
        Str& name = args.keyword_name(keyword);
        auto is_name = [&](Value field) { return field.is<Str>() && field.as<Str>().equals(name); };
        if (size_t position = std::ranges::find_if(*fields, is_name) - fields->begin(); position < count) {
            if (is_given[position])
                return thread.raise(Exc::TypeError, "{} got multiple values for argument '{}'", *type, name);
            is_given[position] = true;
        } else if (!TRY(contains(thread, TRY(get_attr(thread, type, thread.name<"_attributes">())), name))) {
            TRY(deprecate(
                thread,
                "{}.__init__ got an unexpected keyword argument '{}'. Support for arbitrary keyword arguments "
                "is deprecated and will be removed in Python 3.15.",
                *type, name));
        }
        TRY(set_named(thread, self, name, args.keyword_value(keyword)));
    }
    Owned field_types = TRY(find_attr(thread, type, thread.name<"_field_types">()));
    for (size_t position = 0; field_types && position < count; ++position) {
        if (!is_given[position])
            TRY(give_default(thread, self, field_types, fields->values()[position]));
    }
    return {};
}

// The Nones keep the constructor from warning of missing fields. The state then replaces them.
Result<Owned> node_reduce(Thread& thread, Value self) {
    Ref<Type> type = type_of(thread, self);
    Owned state = TRY(get_attr(thread, self, thread.name<"__dict__">()));
    Ref<PythonTuple> fields = TRY(names_in(thread, *type, thread.name<"_fields">()));
    std::vector<Value> placeholders;
    for (Value name : *fields) {
        if (!TRY(contains(thread, state, name)))
            break;
        placeholders.push_back(None);
    }
    return pack(thread, type, TRY(PythonTuple::from(thread, placeholders)), state);
}

struct NodeObject : Object {
    static const TypeSpec spec;
};

constexpr MethodDef node_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)",
           [](Thread& thread, Type& cls, Args) { return make_as<NodeObject>(thread, cls); }>(
        "Makes a node with no fields."),
    method<"__init__(self, /, *args, **kwargs)", node_init>("Sets the fields, in the order of _fields or by name."),
    method<"__reduce__(self, /)", node_reduce>("Supports pickling and copying."),
};

constinit const TypeSpec NodeObject::spec{
    .name = "ast.AST",
    .layout = &layout_of<NodeObject>,
    .flags = Subclassable | HasDict | IsMutable,
    .methods = node_methods,
    .finish = [](Thread& thread, Type& type) -> Result<void> {
        for (const char* name : {"_fields", "__match_args__", "_attributes"})
            TRY(type.define(thread, name, PythonTuple::empty(thread)));
        return {};
    },
};

// As the abstract grammar has it: "Return(expr? value)".
std::string signature_of(const NodeInfo& info) {
    std::string text = info.name;
    for (const FieldInfo& field : info.fields) {
        text.append(&field == info.fields.data() ? "(" : ", ").append(name_of(field.type));
        text.append(field.count == FieldCount::Many    ? "* "
                    : field.count == FieldCount::Maybe ? "? "
                                                       : " ")
            .append(field.name);
    }
    return info.fields.empty() ? text : text + ")";
}

const NodeInfo& info_of(size_t kind) { return describe(static_cast<NodeKind>(kind)); }

class ClassMaker {
public:
    ClassMaker(Thread& thread, NodeClasses& classes) : thread_{thread}, classes_{classes} {}

    Result<void> make_all() {
        classes_.position_attributes = TRY(PythonTuple::with_length(thread_, std::size(position_names)));
        for (size_t position = 0; position < std::size(position_names); ++position)
            classes_.position_attributes->items()[position] = intern(thread_, position_names[position]);
        for (auto family = static_cast<size_t>(FieldType::Context); family < field_type_count; ++family)
            TRY(make_family(static_cast<FieldType>(family)));
        for (size_t kind = 0; kind < node_kind_count; ++kind)
            TRY(declare_field_types(*classes_.nodes[kind].type, info_of(kind).fields));
        return {};
    }

private:
    Result<Ref<Type>> make(const char* name, Type& base, const std::string& doc, Ref<PythonTuple> fields) {
        Ref<Type> type = TRY(make_class(thread_, std::string{"ast."} + name, base, doc.c_str()));
        TRY(type->define(thread_, "_fields", fields));
        TRY(type->define(thread_, "__match_args__", fields));
        return classes_.all.emplace_back(type);
    }

    Result<Ref<Type>> make_node(size_t kind, Type& base) {
        const NodeInfo& info = info_of(kind);
        Ref<PythonTuple> names = TRY(PythonTuple::with_length(thread_, static_cast<Index>(info.fields.size())));
        for (size_t position = 0; position < info.fields.size(); ++position)
            names->items()[position] = intern(thread_, info.fields[position].name);
        classes_.nodes[kind] = {TRY(make(info.name, base, signature_of(info), names)), names};
        return classes_.nodes[kind].type;
    }

    Result<void> make_family(FieldType family) {
        std::vector<size_t> kinds;
        for (size_t kind = 0; kind < node_kind_count; ++kind) {
            if (info_of(kind).family == family)
                kinds.push_back(kind);
        }
        Ref<Type>& base = classes_.families[static_cast<size_t>(family)];
        if (NodeClasses::is_single_class(family)) {
            base = TRY(make_node(kinds[0], thread_.type<NodeObject>()));
        } else {
            std::string name = name_of(family);
            std::string choices;
            for (size_t kind : kinds)
                choices +=
                    (choices.empty() ? "" : "\n" + std::string(name.size(), ' ') + " | ") + signature_of(info_of(kind));
            for (const char* enumerator : enumerator_names(family))
                choices.append(choices.empty() ? "" : " | ").append(enumerator);
            base = TRY(
                make(name.c_str(), thread_.type<NodeObject>(), name + " = " + choices, PythonTuple::empty(thread_)));
            for (size_t kind : kinds)
                TRY(make_node(kind, *base));
        }
        for (const char* enumerator : enumerator_names(family)) {
            Ref<Type> type = TRY(make(enumerator, *base, enumerator, PythonTuple::empty(thread_)));
            TRY(declare_field_types(*type, {}));
            classes_.enumerators[static_cast<size_t>(family)].emplace_back(make_as<NodeObject>(thread_, *type));
        }
        if (has_positions(family) && family != FieldType::Pattern && family != FieldType::TypeParam) {
            TRY(base->define(thread_, "end_lineno", None));
            TRY(base->define(thread_, "end_col_offset", None));
        }
        return base->define(thread_, "_attributes",
                            has_positions(family) ? classes_.position_attributes : PythonTuple::empty(thread_));
    }

    Result<void> declare_field_types(Type& type, std::span<const FieldInfo> fields) {
        Ref<PythonDict> types = pycore::make<PythonDict>(thread_);
        for (const FieldInfo& field : fields) {
            Owned declared = field.type >= FieldType::Context   ? classes_.base_of(field.type)
                             : field.type == FieldType::Integer ? thread_.type(Kind::Int)
                             : field.type == FieldType::Literal ? thread_.type(Kind::Object)
                                                                : thread_.type(Kind::Str);
            if (field.count == FieldCount::Many) {
                declared = TRY(make_generic_alias(thread_, thread_.type(Kind::List), declared));
            } else if (field.count == FieldCount::Maybe) {
                declared = TRY(make_union(thread_, declared, None));
                TRY(type.define(thread_, field.name, None));
            }
            TRY(types->set_name(thread_, field.name, declared));
        }
        TRY(type.define(thread_, "_field_types", types));
        return type.define(thread_, "__annotations__", types);
    }

    Thread& thread_;
    NodeClasses& classes_;
};

constexpr pycore::Module::IntConstant flags[] = {{"PyCF_ONLY_AST", 0x400},
                                                 {"PyCF_TYPE_COMMENTS", ParseOptions::type_comments},
                                                 {"PyCF_ALLOW_TOP_LEVEL_AWAIT", 0x2000},
                                                 {"PyCF_OPTIMIZED_AST", 0x8400}};

Result<void> initialize(Thread& thread, pycore::Module& module) {
    TRY(module.add_type(thread, thread.type<NodeObject>()));
    for (const Ref<Type>& type : TRY(NodeClasses::of(thread))->all)
        TRY(module.add_type(thread, *type));
    return module.add_ints(thread, flags);
}

constexpr ModuleSpec module_spec{.name = "_ast", .doc = "The classes of syntax nodes.", .initialize = initialize};
constexpr AstObjects conversions{convert_to_objects, convert_from_objects, native_base<NodeObject>};

Result<void> install(Registry& registry) {
    registry.offer(AstObjects::interface, &conversions);
    return registry.add(module_spec);
}

}  // namespace

bool NodeClasses::is_single_class(FieldType family) {
    return family >= FieldType::Comprehension && family <= FieldType::MatchCase && family != FieldType::ExceptHandler;
}

Result<const NodeClasses*> NodeClasses::of(Thread& thread) {
    auto& classes = thread.state<NodeClasses>();
    if (classes.all.empty()) {
        NodeClasses made;
        TRY(ClassMaker{thread, made}.make_all());
        classes = std::move(made);
    }
    return &classes;
}

}  // namespace pycore::ast

PYCORE_PLUGIN(.name = "_ast", .summary = pycore::ast::module_spec.doc, .install = pycore::ast::install)
