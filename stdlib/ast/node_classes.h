// The classes of the `_ast` module, all made from the core's description of the nodes.
#pragma once

#include "pycore/api.h"
#include "pycore/syntax.h"

namespace pycore::ast {

inline constexpr size_t field_type_count = static_cast<size_t>(FieldType::Mod) + 1;

// The names of the attributes that give a node's Span, in the order of its members.
inline constexpr const char* position_names[] = {"lineno", "col_offset", "end_lineno", "end_col_offset"};

struct NodeClasses {
    struct Concrete {
        Ref<Type> type;
        Ref<pycore::Tuple> field_names;
    };

    static Result<const NodeClasses*> of(Thread& thread);  // Made on first use.
    const Concrete& of(NodeKind kind) const { return nodes[static_cast<size_t>(kind)]; }
    Type& base_of(FieldType family) const { return *families[static_cast<size_t>(family)]; }
    // Whether the family is one class, rather than an abstract class with a subclass for each kind.
    static bool is_single_class(FieldType family);

    Concrete nodes[node_kind_count];
    Ref<Type> families[field_type_count];
    std::vector<Owned> enumerators[field_type_count];  // One shared instance of each.
    Ref<pycore::Tuple> position_attributes;
    std::vector<Ref<Type>> all;
};

Result<Owned> convert_to_objects(Thread& thread, const Tree& tree);
Result<void> convert_from_objects(Thread& thread, Value object, ParseMode mode, Tree& tree);

}  // namespace pycore::ast
