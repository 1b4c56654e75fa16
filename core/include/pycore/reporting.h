// Showing exceptions that nothing caught. Lib's `traceback` lays them out if it can be imported.
#pragma once

#include "pycore/exception.h"

namespace pycore {

// Takes the pending exception, records it in sys.last_exc and passes it to sys.excepthook.
// Gives the status that the process should end with, which is the hook's own if that raises SystemExit.
int report_uncaught(Thread& thread);
// The status that a SystemExit asks for. A code that is not an int or None is written to sys.stderr.
int system_exit_status(Thread& thread, Exception& system_exit);

// What sys.excepthook does by default. If `traceback` is a traceback, an exception that has none is given it.
void print_exception(Thread& thread, Value exception, Value traceback = None);
// The same text, with its causes, made natively and written to any file.
Result<void> write_exception(Thread& thread, Value file, Value exception);
// What sys.unraisablehook does by default.
Result<void> default_unraisable_hook(Thread& thread, Value arguments);

// A line of a file, without its indentation. Empty if it cannot be read.
Ref<Str> source_line(Thread& thread, const Str& filename, int line);

// The NotImplementedError subclass that raise_unsupported() raises.
Type& unsupported_error(Thread& thread);

}  // namespace pycore
