// A bundled grammar, with its builders. Each dialect has one.
#pragma once

#include "context.h"
#include "grammar.h"

namespace pycore::pgen {

struct Language {
    const char* file_name;
    std::string_view grammar;
    std::vector<Builder> (*builders)();
    // These two may be null. The first sees the tokens before they are parsed, and the second words a failure.
    void (*prepare)(parsing::Context&);
    Raised (*reject)(parsing::Context&, const Token& stuck, bool wants_indent);
};

namespace python27 {
extern const Language language;
}

}  // namespace pycore::pgen
