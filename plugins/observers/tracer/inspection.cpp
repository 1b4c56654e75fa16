#include "inspection.h"

#include <algorithm>

#include "pycore/api.h"
#include "pycore/classes.h"
#include "pycore/generator.h"

namespace pycore::tracer {
namespace {

constexpr Index longest_text = 40;
constexpr uint64_t longest_int_bits = 128;
constexpr size_t items_in_summary = 6;
constexpr size_t most_names = 40;

bool is_dunder(const Str& name) { return name.bytes().starts_with("__") && name.bytes().ends_with("__"); }

// The repr of the built-in type, whatever a subclass says.
std::string builtin_repr(Thread& thread, Kind kind, Value value) {
    Result<Ref<Str>> text = thread.type(kind).slots.repr(thread, value);
    if (text.ok())
        return text.value()->utf8();
    thread.take_exception();
    return "?";
}

// Long ones are cut first, so that a step takes bounded time.
std::string shortened_repr(Thread& thread, Value value) {
    bool is_text = value.is<Str>();
    Index length = is_text ? value.as<Str>().length() : value.as<Bytes>().length();
    if (length <= longest_text)
        return builtin_repr(thread, value.object().kind, value);
    Result<Owned> start = is_text
                              ? Result<Owned>{value.as<Str>().substring(thread, 0, longest_text)}
                              : Result<Owned>{Bytes::from(thread, value.as<Bytes>().view().substr(0, longest_text))};
    if (start.ok())
        return builtin_repr(thread, value.object().kind, start.value()) + "...";
    thread.take_exception();
    return "...";
}

Entries names_in(const Dict& names) {
    Entries entries;
    for (size_t at = 0; DictEntry* entry = names.next(at);) {
        if (entries.size() == most_names)
            break;
        if (entry->key.is<Str>() && !is_dunder(entry->key.as<Str>()))
            entries.push_back({entry->key.as<Str>().utf8(), entry->value.get()});
    }
    return entries;
}

class ContentsReader {
public:
    ContentsReader(Thread& thread, size_t limit) : thread_{thread}, limit_{limit} {}

    Contents read(Object& object) && {
        read_layout(object);
        if (object.shape->type->has(IsClass) && object.kind != Kind::Type && object.kind != Kind::Module)
            read_attributes(object);
        return std::move(contents_);
    }

private:
    bool is_full() const { return contents_.entries.size() == limit_; }

    void add(std::string label, Value value) {
        if (value && is_full())
            ++contents_.omitted;
        else if (value)
            contents_.entries.push_back({std::move(label), value});
    }

    void add_all(const Entries& entries) {
        for (const Entry& entry : entries)
            add(entry.label, entry.value);
    }

    void add_items(Values items) {
        for (size_t position = 0; position < items.size() && !is_full(); ++position)
            add(std::to_string(position), items[position]);
        contents_.omitted += items.size() - contents_.entries.size();
    }

    void add_pairs(const Dict& dict) {
        size_t at = 0;
        while (DictEntry* entry = is_full() ? nullptr : dict.next(at))
            add(summarize(thread_, entry->key, 1), entry->value);
        contents_.omitted += dict.length() - contents_.entries.size();
    }

    void add_members(const Set& set) {
        size_t at = 0;
        while (SetEntry* entry = is_full() ? nullptr : set.next(at))
            add("", entry->key);
        contents_.omitted += set.length() - contents_.entries.size();
    }

    // A class from another module would bring in much that is not the program's.
    void add_class_body(const Type& type) {
        Value module = type.dict->get_name(thread_.name<"__module__">());
        if (!module.is<Str>() || !module.as<Str>().equals("__main__"))
            return;
        for (size_t at = 0; DictEntry* entry = type.dict->next(at);) {
            if (entry->key.is<Str>() && (entry->value.is<Function>() || !is_dunder(entry->key.as<Str>())))
                add(entry->key.as<Str>().utf8(), entry->value);
        }
    }

    void add_closure(const Function& function) {
        if (Thread& thread = Thread::current(); function.code->unpack(thread).failed()) {
            thread.take_exception();
            return;
        }
        Values names = function.code->local_names->values().last(function.closure->length());
        for (size_t position = 0; position < names.size(); ++position)
            add(names[position].as<Str>().utf8(), (*function.closure)[position]);
    }

    void read_layout(Value value) {
        if (value.is<Tuple>() || value.is<List>()) {
            add_items(items_of(value));
        } else if (const auto* dict = value.as_if<Dict>()) {
            add_pairs(*dict);
        } else if (const auto* set = value.as_if<Set>()) {
            add_members(*set);
        } else if (const auto* cell = value.as_if<Cell>()) {
            add("contents", cell->contents);
        } else if (const auto* function = value.as_if<Function>()) {
            add("defaults", function->defaults);
            if (function->closure)
                add_closure(*function);
        } else if (const auto* method = value.as_if<BoundMethod>()) {
            add("function", method->function);
            add("self", method->self);
        } else if (const auto* type = value.as_if<Type>(); type && type->has(IsClass)) {
            add_class_body(*type);
        } else if (auto* generator = value.as_if<Generator>();
                   generator && generator->state != GeneratorState::Finished) {
            add_all(locals_of(generator->frame()));
        } else if (const auto* exception = value.as_if<Exception>()) {
            add("args", exception->args);
        } else if (const auto* iterator = value.as_if<ListIterator>()) {
            add("list", iterator->sequence);
            add("position", Value::small_int(iterator->position));
        } else if (const auto* counter = value.as_if<RangeIterator>(); counter && counter->remaining > 0) {
            add("next", Value::small_int(counter->next));
        }
    }

    void read_attributes(Object& object) {
        for (const Type* type = object.shape->type; member_count(*type) != 0; type = type->base.get()) {
            for (size_t at = 0; DictEntry* entry = type->dict->next(at);) {
                if (const auto* member = entry->value.as_if<Member>(); member && member->owner.get() == type)
                    add(member->name->utf8(), fields_of(object)[member->field]);
            }
        }
        Entries attributes;
        for (const Shape* shape = object.shape; shape->parent; shape = shape->parent)
            attributes.insert(attributes.begin(), {shape->last_name->utf8(), own_attribute(object, *shape->last_name)});
        add_all(attributes);
        if (object.shape->storage == AttributeStorage::Dict) {
            if (Value dict = fields_of(object)[member_count(*object.shape->type)])
                add_all(names_in(dict.as<Dict>()));
        }
    }

    Thread& thread_;
    size_t limit_;
    Contents contents_;
};

std::string join_contents(Thread& thread, Value value, int depth, const char* after_label) {
    Contents contents = contents_of(thread, value, depth > 0 ? items_in_summary : 0);
    std::string text;
    for (const Entry& entry : contents.entries) {
        text += text.empty() ? "" : ", ";
        text += (after_label ? entry.label + after_label : "") + summarize(thread, entry.value, depth - 1);
    }
    return contents.omitted == 0 ? text : text + (text.empty() ? "..." : ", ...");
}

}  // namespace

std::string kind_of(Thread& thread, Value value) {
    return value.is<Type>() ? "class" : value.is<NativeFunction>() ? "built-in" : type_of(thread, value).display_name;
}

std::string caption_of(Thread& thread, Value value) {
    switch (Kind kind = value.is_object() ? value.object().kind : kind_of_immediate(value)) {
    case Kind::Int:
        if (uint64_t bits = int_bit_length(value); bits > longest_int_bits)
            return "<" + std::to_string(bits) + " bits>";
        return builtin_repr(thread, kind, value);
    case Kind::None:
    case Kind::NotImplemented:
    case Kind::Ellipsis:
    case Kind::Bool:
    case Kind::Float:
    case Kind::Complex:
    case Kind::Range:
        return builtin_repr(thread, kind, value);
    case Kind::Str:
    case Kind::Bytes:
        return shortened_repr(thread, value);
    case Kind::Type:
        return value.as<Type>().display_name;
    case Kind::Function:
        return value.as<Function>().name->utf8();
    case Kind::Code:
        return value.as<Code>().qualified_name->utf8();
    case Kind::Generator:
    case Kind::Coroutine:
    case Kind::AsyncGenerator:
        return value.as<Generator>().qualified_name->utf8();
    case Kind::NativeFunction:
    case Kind::NativeMethod:
    case Kind::NativeClassMethod:
        return std::string{value.as<NativeFunction>().def->name()};
    case Kind::Module: {
        Value name = value.as<Module>().globals().get_name(thread.name<"__name__">());
        return name.is<Str>() ? name.as<Str>().utf8() : "";
    }
    default:
        return "";
    }
}

Contents contents_of(Thread& thread, Value value, size_t limit) {
    // A dict's key is summarized with its own contents, which could lead back to the dict.
    thread_local int nesting = 0;
    if (!value.is_object())
        return {};
    Contents contents = ContentsReader{thread, ++nesting > 4 ? 0 : limit}.read(value.object());
    --nesting;
    return contents;
}

std::string summarize(Thread& thread, Value value, int depth) {
    if (!value.is_object() || (value.object().kind >= Kind::Int && value.object().kind <= Kind::Bytes) ||
        value.is<Range>())
        return caption_of(thread, value);
    if (value.is<List>())
        return "[" + join_contents(thread, value, depth, nullptr) + "]";
    if (value.is<Tuple>())
        return "(" + join_contents(thread, value, depth, nullptr) + (value.as<Tuple>().length() == 1 ? ",)" : ")");
    if (value.is<Dict>() || (value.is<Set>() && value.as<Set>().length() != 0))
        return "{" + join_contents(thread, value, depth, value.is<Dict>() ? ": " : nullptr) + "}";
    std::string details = caption_of(thread, value);
    if (details.empty())
        details = join_contents(thread, value, depth, "=");
    return "<" + kind_of(thread, value) + (details.empty() ? "" : " ") + details + ">";
}

Entries locals_of(Frame& frame) {
    Entries entries;
    Values names = frame.code->local_names->values();
    for (size_t slot = 0; slot < names.size() && entries.size() < most_names; ++slot) {
        if (Value value = frame.registers()[slot])
            entries.push_back({names[slot].as<Str>().utf8(), value});
    }
    if (!frame.code->has(Optimized) && !is_module_level(frame) && frame.names().is<Dict>())
        std::ranges::move(names_in(frame.names().as<Dict>()), std::back_inserter(entries));
    return entries;
}

Entries globals_of(Frame& frame) { return names_in(frame.globals()); }

Entries builtins_used_by(Frame& frame) {
    Entries entries;
    const auto* builtins = frame.builtins().as_if<Dict>();
    for (Value entry : *frame.code->names) {
        const Str& name = entry.as<Str>();
        if (builtins && builtins->get_name(name) && !frame.globals().get_name(name) && !is_dunder(name))
            entries.push_back({name.utf8(), builtins->get_name(name)});
    }
    return entries;
}

Entries temporaries_of(Frame& frame, const Instruction& next) {
    Entries entries;
    for (uint32_t number = 0; frame.code->local_count + number < frame.code->register_count; ++number) {
        Value value = frame.registers()[frame.code->local_count + number];
        if (value && (value.is_object() || (number < 64 && (next.live >> number & 1))))
            entries.push_back({"%" + std::to_string(number), value});
    }
    return entries;
}

}  // namespace pycore::tracer
