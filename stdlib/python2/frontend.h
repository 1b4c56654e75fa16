// What 2.7's statements give to the rest of the dialect: the current exception, locals, and running code.
#pragma once

#include "pycore/frame.h"
#include "pycore/plugin.h"
#include "pycore/syntax.h"

namespace pycore::python2 {

// Sets the language's rules, and registers the intrinsics that statements are lowered to.
Result<void> install_front_end(Registry& registry);

// What sys.exc_info() gives: a class, a value and a traceback.
Ref<Tuple> exception_info(Thread& thread);
void clear_exception_info(Thread& thread);

// What locals() and f_locals give. A function's frame has one dict, which this brings up to date.
Result<Owned> local_namespace(Thread& thread, Frame& frame);

// compile and eval, and 2.7's co_lnotab.
Result<void> add_compiling_builtins(Thread& thread, Module& builtin);
// Compiles with the caller's features, and runs. Namespaces that are None are the caller's.
Result<Owned> run_source(Thread& thread, Source source, ParseMode mode, Value globals, Value locals);

}  // namespace pycore::python2
