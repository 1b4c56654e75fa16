// The dialect's plugin, which is installed after the builtins have given the core's types their behaviour and before
// any module exists. plugins/dialects/2.7.variant has the rest of the dialect's choices.
#include "frontend.h"
#include "library/library.h"
#include "objects.h"

namespace pycore::python2 {
namespace {

Result<void> install(Registry& registry) {
    TRY(install_front_end(registry));
    TRY(install_objects(registry));
    return install_library(registry);
}

}  // namespace
}  // namespace pycore::python2

PYCORE_PLUGIN(.name = "2.7", .summary = "Python 2.7: its statements, objects, builtins and native modules.",
              .install = pycore::python2::install)
