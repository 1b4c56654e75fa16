#include "pycore/generics.h"

#include "pycore/operations.h"

namespace pycore {
namespace {

struct GenericMakers {
    BinarySlot alias_maker = nullptr;
    BinarySlot union_maker = nullptr;
};

}  // namespace

void set_generic_makers(Thread& thread, BinarySlot alias_maker, BinarySlot union_maker) {
    thread.state<GenericMakers>() = {alias_maker, union_maker};
}

Result<Owned> make_generic_alias(Thread& thread, Value origin, Value arguments) {
    if (BinarySlot maker = thread.state<GenericMakers>().alias_maker)
        return maker(thread, origin, arguments);
    return thread.raise(Exc::TypeError, "the builtins module supplies no generic aliases");
}

Result<Owned> make_union(Thread& thread, Value left, Value right) {
    BinarySlot maker = thread.state<GenericMakers>().union_maker;
    return maker ? maker(thread, left, right) : NotImplemented;
}

}  // namespace pycore
