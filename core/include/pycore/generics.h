// How the dialect supplies what make_generic_alias() and make_union() make.
#pragma once

#include "pycore/slots.h"

namespace pycore {

void set_generic_makers(Thread& thread, BinarySlot alias_maker, BinarySlot union_maker);

}  // namespace pycore
