// Records are tuples with named items. Their hidden fields lie after the items, and `spare` counts them.
#include <algorithm>
#include <array>
#include <forward_list>

#include "pycore/bind.h"
#include "pycore/dict.h"

namespace pycore {
namespace {

constexpr size_t most_fields = 32;

struct Record : Tuple {
    ~Record() { std::destroy(hidden().begin(), hidden().end()); }
    void trace(Tracer& tracer) {
        Tuple::trace(tracer);
        for (Owned& field : hidden())
            tracer(field);
    }
    size_t byte_size() const { return Tuple::byte_size() + hidden().size_bytes(); }
    std::span<Owned> hidden() const { return {items() + size, spare}; }
    Values fields() const { return borrow(items(), size + spare); }
};

struct RecordSpec : TypeSpec {
    std::vector<const char*> fields;
    std::vector<PropertyDef> named_fields;
    size_t visible = 0;

    bool has_unnamed_fields() const { return named_fields.size() < fields.size(); }
};

struct RecordSpecs {
    std::forward_list<RecordSpec> all;
};

const RecordSpec& spec_of(const Type& type) { return static_cast<const RecordSpec&>(*type.spec_of_layout); }

template <size_t Position>
Result<Owned> get_field(Thread&, Value self) {
    return self.as<Record>().items()[Position];
}

Result<void> refuse_write(Thread& thread, Value, Value) {
    return thread.raise(Exc::AttributeError, "readonly attribute");
}

constexpr auto field_getters = []<size_t... Positions>(std::index_sequence<Positions...>) {
    return std::array{get_field<Positions>...};
}(std::make_index_sequence<most_fields>{});

// Replaces the fields from `first` on that `changes` names, and gives how many there were.
Index apply_changes(Thread& thread, const RecordSpec& spec, Record& record, size_t first, const Dict& changes) {
    Index applied = 0;
    for (size_t at = first; at < spec.fields.size(); ++at) {
        if (Value value = spec.fields[at] ? changes.get_name(thread, spec.fields[at]) : Value{}) {
            record.items()[at] = value;
            ++applied;
        }
    }
    return applied;
}

Result<Owned> record_new(Thread& thread, Type& cls, Value sequence, Value named) {
    const RecordSpec& spec = spec_of(cls);
    if (!is_iterable(thread, sequence))
        return thread.raise(Exc::TypeError, "constructor requires a sequence");
    Ref<Tuple> given = TRY(Tuple::from_iterable(thread, sequence));
    if (named && !named.is<Dict>())
        return thread.raise(Exc::TypeError, "{}() takes a dict as second arg, if any", cls);
    size_t count = given->values().size();
    if (size_t nearest = std::clamp(count, spec.visible, spec.fields.size()); count != nearest) {
        const char* bound = spec.visible == spec.fields.size() ? "a" : count < nearest ? "an at least" : "an at most";
        return thread.raise(Exc::TypeError, "{}() takes {} {}-sequence ({}-sequence given)", cls, bound, nearest,
                            count);
    }
    Owned record = TRY(make_record(thread, cls, given->values()));
    if (named && apply_changes(thread, spec, record.as<Record>(), count, named.as<Dict>()) < named.as<Dict>().length())
        return thread.raise(Exc::TypeError, "{}() got duplicate or unexpected field name(s)", cls);
    return record;
}

Result<Owned> record_reduce(Thread& thread, Value self) {
    Type& type = type_of(thread, self);
    const RecordSpec& spec = spec_of(type);
    Ref<Dict> hidden = make<Dict>(thread);
    for (size_t at = spec.visible; at < spec.fields.size(); ++at) {
        if (spec.fields[at])
            TRY(hidden->set_name(thread, spec.fields[at], self.as<Record>().items()[at]));
    }
    Ref<Tuple> items = TRY(Tuple::from(thread, self.as<Record>().values()));
    return pack(thread, type, pack(thread, items, hidden));
}

Result<Owned> record_replace(Thread& thread, Value self, Args keywords) {
    Type& type = type_of(thread, self);
    const RecordSpec& spec = spec_of(type);
    if (spec.has_unnamed_fields())
        return thread.raise(Exc::TypeError, "__replace__() is not supported for {} because it has unnamed field(s)",
                            type);
    Owned copy = TRY(make_record(thread, type, self.as<Record>().fields()));
    Ref<List> unexpected = make<List>(thread);
    for (size_t at = 0; at < keywords.keyword_count(); ++at) {
        const Str& name = keywords.keyword_name(at);
        auto field = std::ranges::find_if(spec.fields, [&](const char* known) { return name.equals(known); });
        if (field == spec.fields.end())
            TRY(unexpected->append(thread, name));
        else
            copy.as<Record>().items()[field - spec.fields.begin()] = keywords.keyword_value(at);
    }
    if (unexpected->size > 0)
        return thread.raise(Exc::TypeError, "Got unexpected field name(s): {}", Repr{unexpected});
    return copy;
}

// An unnamed item takes the next name there is, which is how os.stat_result shows its whole-second times.
Result<Ref<Str>> record_repr(Thread& thread, Value self) {
    const RecordSpec& spec = spec_of(type_of(thread, self));
    StrBuilder text{thread};
    TRY(text.append(spec.name));
    TRY(text.append("("));
    for (size_t at = 0; at < spec.visible && at < spec.named_fields.size(); ++at) {
        TRY(text.append(at > 0 ? ", " : ""));
        TRY(text.append(spec.named_fields[at].name));
        TRY(text.append("="));
        TRY(text.append_repr(self.as<Record>().items()[at]));
    }
    TRY(text.append(")"));
    return text.finish();
}

Result<void> add_class_attributes(Thread& thread, Type& type, const RecordSpec& spec) {
    Ref<List> names = make<List>(thread);
    for (const char* field : std::span{spec.fields}.first(spec.visible)) {
        if (field)
            TRY(names->append(thread, intern(thread, field)));
    }
    TRY(type.define(thread, "__match_args__", TRY(Tuple::from(thread, names->values()))));
    TRY(type.define(thread, "n_fields", make_int(thread, spec.fields.size())));
    TRY(type.define(thread, "n_sequence_fields", make_int(thread, spec.visible)));
    return type.define(thread, "n_unnamed_fields", make_int(thread, spec.fields.size() - spec.named_fields.size()));
}

constexpr MethodDef record_methods[] = {
    method<"__new__(cls, /, sequence, dict=<unset>)", record_new>(
        "Makes a record from its items and its other fields."),
    method<"__reduce__(self, /)", record_reduce>("Gives what pickle needs to rebuild the record."),
    method<"__replace__(self, /, **changes)", record_replace>("Gives a copy with some fields changed."),
};

}  // namespace

Result<Ref<Type>> make_record_type(Thread& thread, const char* name, const char* doc,
                                   std::span<const char* const> fields, size_t visible) {
    assert(visible <= fields.size() && fields.size() <= most_fields);
    std::forward_list<RecordSpec>& specs = thread.state<RecordSpecs>().all;
    for (const RecordSpec& known : specs) {
        if (known.name == name)
            return thread.type(known);
    }
    RecordSpec& spec = specs.emplace_front();
    spec.fields.assign(fields.begin(), fields.end());
    spec.visible = visible;
    for (size_t at = 0; at < fields.size(); ++at) {
        if (fields[at])
            spec.named_fields.push_back({fields[at], nullptr, field_getters[at], refuse_write});
    }
    spec.name = name;
    spec.doc = doc;
    spec.layout = &layout_of<Record>;
    spec.base = base_type<Kind::Tuple>;
    spec.flags = MatchesAsSequence | IsMutable;
    spec.methods = record_methods;
    spec.properties = spec.named_fields;
    spec.slots = [](Slots& slots) { slots.repr = record_repr; };
    Type& type = thread.type(spec);
    TRY(add_class_attributes(thread, type, spec));
    return type;
}

Result<Owned> make_record(Thread& thread, Type& type, Values fields) {
    const RecordSpec& spec = spec_of(type);
    size_t count = spec.fields.size();
    Ref<Record> record = construct_in<Record>(
        *TRY(allocate_variable(thread, *type.instance_shape, sizeof(Record) + count * sizeof(Owned))));
    record->size = static_cast<Index>(spec.visible);
    record->spare = static_cast<uint8_t>(count - spec.visible);
    for (size_t at = 0; at < count; ++at)
        new (record->items() + at) Owned{at < fields.size() ? fields[at] : None};
    return record;
}

}  // namespace pycore
