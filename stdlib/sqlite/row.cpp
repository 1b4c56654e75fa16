// Row: a row whose values can also be found by their columns' names.
#include "sqlite.h"

namespace pycore::sqlite {
namespace {

Ref<Row> row_new(Thread& thread, Type& type, Cursor& cursor, Tuple& values) {
    return make_as<Row>(thread, type, cursor.description, values);
}

Values columns_of(const Row& self) { return self.description ? self.description->values() : Values{}; }
const Str& name_of(Value column) { return column.as<Tuple>()[0].as<Str>(); }

bool is_same_name(const Str& left, const Str& right) {
    if (!left.is_ascii() || !right.is_ascii())
        return left.equals(right);
    return left.length() == right.length() &&
           sqlite3_strnicmp(left.data<char>(), right.data<char>(), static_cast<int>(left.length())) == 0;
}

Result<Owned> row_item(Thread& thread, Value row, Value key) {
    auto& self = row.as<Row>();
    if (has_index(thread, key) || key.is<Slice>())
        return thread.type(Kind::Tuple).slots.get_item(thread, self.values, key);
    if (!key.is<Str>())
        return thread.raise(Exc::IndexError, "Index must be int or string");
    for (int64_t position = 0; Value column : columns_of(self)) {
        if (is_same_name(name_of(column), key.as<Str>()))
            return row_item(thread, row, Value::small_int(position));
        ++position;
    }
    return thread.raise(Exc::IndexError, "No item with that key");
}

Result<Ref<List>> row_keys(Thread& thread, Row& self) {
    Ref<List> names = make<List>(thread);
    for (Value column : columns_of(self))
        TRY(names->append(thread, name_of(column)));
    return names;
}

void row_slots(Slots& slots) {
    slots.get_item = row_item;
    slots.length = [](Thread&, Value self) -> Result<Index> { return self.as<Row>().values->length(); };
    slots.iter = [](Thread& thread, Value self) { return get_iterator(thread, self.as<Row>().values); };
    slots.hash = [](Thread& thread, Value row) -> Result<Hash> {
        auto& self = row.as<Row>();
        Hash mixed = TRY(hash(thread, self.description.or_none())) ^ TRY(hash(thread, self.values));
        return mixed == -1 ? -2 : mixed;
    };
    slots.compare = [](Thread& thread, Value self, Value other, CompareOp op) -> Result<Owned> {
        if (!other.is<Row>() || (op != CompareOp::Equal && op != CompareOp::NotEqual))
            return NotImplemented;
        Row& left = self.as<Row>();
        Row& right = other.as<Row>();
        if (!TRY(same_or_equal(thread, left.description.or_none(), right.description.or_none())))
            return Value::boolean(op == CompareOp::NotEqual);
        return compare(thread, op, left.values, right.values);
    };
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, cursor, data, /)", row_new>("Names the values after the cursor's columns."),
    method<"keys(self, /)", row_keys>("Lists the columns' names."),
};

}  // namespace

constinit const TypeSpec Row::spec{.name = "sqlite3.Row",
                                   .doc = "A row whose values can also be found by name, in either case.",
                                   .layout = &layout_of<Row>,
                                   .flags = Subclassable,
                                   .methods = methods,
                                   .slots = row_slots};

}  // namespace pycore::sqlite
