// What 2.7's library gives to the rest of the dialect.
#pragma once

#include "pycore/plugin.h"

namespace pycore::python2 {

// Registers sys, site and the native modules, and 2.7's ways of importing and of ending a program.
// Call it before any module exists.
Result<void> install_library(Registry& registry);
// file, open, print, raw_input, input, __import__, reload and execfile.
Result<void> add_library_builtins(Thread& thread, Module& builtin);

// The two halves of the print statement. A file that is None stands for sys.stdout.
Result<void> print_item(Thread& thread, Value file, Value value);
Result<void> print_newline(Thread& thread, Value file);
// Ends the line that a trailing comma left open on sys.stdout.
Result<void> flush_softspace(Thread& thread);

}  // namespace pycore::python2
