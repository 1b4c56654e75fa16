// What compile() does for PyCF_OPTIMIZED_AST. Code is folded later, as IR, so this is only for trees that are shown.
#pragma once

#include "pycore/ast.h"

namespace pycore {

// A pass offers this under the interface's name.
struct TreeFolder {
    static constexpr const char* interface = "tree-folder";

    Result<void> (*fold)(Thread&, ast::Tree&, bool is_debug);
};

// Runs the variant's AST passes, then its tree folders. `optimize` is as compile() takes it.
Result<void> optimize_tree(Thread& thread, ast::Tree& tree, int optimize);

}  // namespace pycore
