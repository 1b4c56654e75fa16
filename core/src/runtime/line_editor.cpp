#include "pycore/line_editor.h"

namespace pycore {

LineEditor& line_editor(Thread& thread) { return thread.state<LineEditor>(); }

}  // namespace pycore
