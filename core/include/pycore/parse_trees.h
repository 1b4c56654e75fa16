// What a parser that makes concrete trees offers to the `parser` module, under this interface's name.
#pragma once

#include "pycore/syntax.h"

namespace pycore {

struct ParseTrees {
    static constexpr const char* interface = "parse-trees";

    // A rule is a tuple of its name and its parts, however few. A token is one of its kind's name in the `token`
    // module, its text, its line and its column.
    Result<Owned> (*parse)(Thread&, const Source&, const ParseOptions&, const Tokenizer&);
};

}  // namespace pycore
