// Prints a tree as ast.dump() does, with no need of the Lib.
#include <algorithm>

#include "pycore/ast.h"
#include "pycore/operations.h"

namespace pycore::ast {
namespace {

class Dumper {
public:
    Dumper(Thread& thread, bool with_positions, int indent)
        : thread_{thread}, with_positions_{with_positions}, indent_{indent} {}

    Result<void> write(const Node& node) {
        TRY(thread_.check_stack());
        const NodeInfo& info = describe(node.node_kind);
        bool shows_positions = with_positions_ && has_positions(info.family);
        auto is_shown = [&](const FieldInfo& field) { return !is_absent(node, field); };
        auto needs_lines = [&](const FieldInfo& field) { return is_shown(field) && !is_flat(node, field); };
        text.append(info.name);
        Group group = open('(', shows_positions || std::ranges::count_if(info.fields, is_shown) > 3 ||
                                    std::ranges::any_of(info.fields, needs_lines));
        for (const FieldInfo& field : info.fields) {
            if (!is_shown(field))
                continue;
            start_item(group).append(field.name).push_back('=');
            TRY(write(node, field));
        }
        if (shows_positions) {
            start_item(group).append("lineno=" + std::to_string(node.span.line));
            start_item(group).append("col_offset=" + std::to_string(node.span.column));
            start_item(group).append("end_lineno=" + std::to_string(node.span.end_line));
            start_item(group).append("end_col_offset=" + std::to_string(node.span.end_column));
        }
        close(')');
        return {};
    }

    std::string text;

private:
    struct Group {
        bool breaks_lines;
        bool is_empty = true;
    };

    static bool is_absent(const Node& node, const FieldInfo& field) {
        if (field.count == FieldCount::Many)
            return field.in<Seq<uint8_t>>(node).empty();
        if (field.count == FieldCount::One || field.type == FieldType::Integer)
            return false;
        return field.type == FieldType::String ? !field.in<Value>(node) : !field.in<void*>(node);
    }

    // Whether the field holds no list, and no node that has anything to show.
    bool is_flat(const Node& node, const FieldInfo& field) const {
        if (field.count == FieldCount::Many || !field.holds_nodes())
            return field.count != FieldCount::Many;
        const Node& child = *field.in<Node*>(node);
        const NodeInfo& info = describe(child.node_kind);
        return !(with_positions_ && has_positions(info.family)) &&
               std::ranges::all_of(info.fields, [&](const FieldInfo& inner) { return is_absent(child, inner); });
    }

    Group open(char bracket, bool breaks_lines) {
        text.push_back(bracket);
        ++level_;
        return {breaks_lines && indent_ > 0};
    }
    std::string& start_item(Group& group) {
        if (!std::exchange(group.is_empty, false))
            text.append(group.breaks_lines ? "," : ", ");
        return group.breaks_lines ? text.append("\n").append(level_ * indent_, ' ') : text;
    }
    void close(char bracket) {
        text.push_back(bracket);
        --level_;
    }

    Result<void> write(const Node& node, const FieldInfo& field) {
        if (field.holds_nodes())
            return write_items<Node*>(node, field,
                                      [&](Node* child) { return child ? write(*child) : write_repr(None); });
        if (field.holds_enumerators())
            return write_items<uint8_t>(node, field, [&](uint8_t number) {
                text.append(enumerator_names(field.type)[number]).append("()");
                return Result<void>{};
            });
        if (field.type == FieldType::Identifier)
            return write_items<Str*>(node, field, [&](Str* name) { return write_repr(*name); });
        return write_repr(field.type == FieldType::Integer ? Value::small_int(field.in<int32_t>(node))
                                                           : field.in<Value>(node));
    }

    template <class T, class Writer>
    Result<void> write_items(const Node& node, const FieldInfo& field, Writer write_item) {
        if (field.count != FieldCount::Many)
            return write_item(field.in<T>(node));
        Group group = open('[', true);
        for (T item : field.in<Seq<T>>(node)) {
            start_item(group);
            TRY(write_item(item));
        }
        close(']');
        return {};
    }

    Result<void> write_repr(Value value) {
        text.append(TRY(repr(thread_, value))->utf8());
        return {};
    }

    Thread& thread_;
    bool with_positions_;
    int indent_;
    size_t level_ = 0;
};

}  // namespace

Result<std::string> dump(Thread& thread, const Node& node, bool with_positions, int indent) {
    Dumper dumper{thread, with_positions, indent};
    TRY(dumper.write(node));
    return std::move(dumper.text);
}

}  // namespace pycore::ast
