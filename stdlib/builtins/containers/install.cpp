#include "../families.h"
#include "containers.h"

namespace pycore::builtins {

Result<void> install_container_types(Thread& thread) {
    static constexpr std::pair<Kind, const TypeSpec*> types[] = {
        {Kind::Tuple, &tuple_spec}, {Kind::TupleIterator, &tuple_iterator_spec},
        {Kind::List, &list_spec},   {Kind::ListIterator, &list_iterator_spec},
        {Kind::Range, &range_spec}, {Kind::RangeIterator, &range_iterator_spec},
        {Kind::Dict, &dict_spec},   {Kind::Slice, &slice_spec},
        {Kind::Set, &set_spec},     {Kind::FrozenSet, &frozenset_spec},
    };
    for (auto [kind, spec] : types)
        TRY(install_type(thread, kind, *spec));
    return {};
}

Result<void> add_container_names(Thread& thread, Module& module) {
    for (Kind kind : {Kind::Dict, Kind::FrozenSet, Kind::List, Kind::Range, Kind::Set, Kind::Slice, Kind::Tuple})
        TRY(module.add_type(thread, thread.type(kind)));
    return add_iterator_types(thread, module);
}

}  // namespace pycore::builtins
