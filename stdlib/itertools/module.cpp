#include "tools.h"

namespace pycore::itertools {

Result<void> warn_of_pickling(Thread& thread) {
    return warn(thread, Exc::DeprecationWarning,
                "Pickle, copy, and deepcopy support will be removed from itertools in Python 3.14.");
}

Owned reduction(Thread& thread, Value self, Ref<Tuple> arguments, Value state) {
    Type& type = type_of(thread, self);
    return state ? pack(thread, type, arguments, state) : pack(thread, type, arguments);
}

Result<Values> unpack_state(Thread& thread, Value state, Index least, Index most) {
    if (!state.is<Tuple>())
        return thread.raise(Exc::TypeError, "state is not a tuple");
    if (state.as<Tuple>().size < least || state.as<Tuple>().size > most)
        return thread.raise(Exc::TypeError, "state has the wrong number of items");
    return state.as<Tuple>().values();
}

namespace {

Result<void> initialize(Thread& thread, Module& module) {
    for (auto add : {add_sources, add_filters, add_combiners, add_splitters, add_combinatorics})
        TRY(add(thread, module));
    return {};
}

constexpr ModuleSpec itertools_module{
    .name = "itertools", .doc = "Building blocks for iterators.", .initialize = initialize};

}  // namespace

PYCORE_MODULE(itertools_module)

}  // namespace pycore::itertools
