// Compiled once for each family, with FAMILY naming its module.
#include "families.h"

PYCORE_MODULE(pycore::hashlib::FAMILY)
