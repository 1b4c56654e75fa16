// Running Python from a host program. docs/embedding.md has a tutorial.
#pragma once

#include "pycore/api.h"
#include "pycore/interpreter.h"
#include "pycore/threading.h"

namespace pycore {

Result<Ref<Dict>> main_namespace(Thread& thread);

// Both work in the namespace of __main__. The filename is what tracebacks show.
Result<void> execute(Thread& thread, std::string_view statements, std::string_view filename = "<string>");
Result<Owned> evaluate(Thread& thread, std::string_view expression, std::string_view filename = "<string>");

struct Error {
    std::string type;  // As in "ZeroDivisionError".
    std::string message;
    int line = 0;  // Where it was raised, or 0 if no Python code was running.
};

// Takes the exception that a failed Result left on the thread.
Error take_error(Thread& thread);

}  // namespace pycore
