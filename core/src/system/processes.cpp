#include "pycore/processes.h"

#include <unistd.h>

#include <algorithm>

#include "pycore/call.h"
#include "pycore/interpreter.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

// Takes a copy, since a hook may register more.
void run_hooks(Thread& thread, std::vector<Owned> hooks) {
    for (const Owned& hook : hooks) {
        if (call(thread, hook).failed())
            report_unraisable(thread, hook, "Exception ignored in atfork callback");
    }
}

}  // namespace

ForkHooks& fork_hooks(Thread& thread) { return thread.state<ForkHooks>(); }

Result<pid_t> fork_interpreter(Thread& thread) {
    if (thread.interpreter.is_finalizing)
        return thread.raise(Exc::PythonFinalizationError, "can't fork at interpreter shutdown");
    const ForkHooks& hooks = fork_hooks(thread);
    run_hooks(thread, {hooks.before.rbegin(), hooks.before.rend()});
    pid_t child = fork();
    int error = errno;
    if (child == 0)
        reset_after_fork(thread);
    run_hooks(thread, child == 0 ? hooks.in_child : hooks.in_parent);
    return child < 0 ? raise_os_error(thread, error) : Result<pid_t>{child};
}

Result<void> StringArray::add_all(Thread& thread, Value iterable) {
    Owned iterator = TRY(get_iterator(thread, iterable));
    while (Owned item = TRY(next_item(thread, iterator)))
        add(TRY(to_system_path(thread, item)));
    return {};
}

char** StringArray::pointers() {
    pointers_.assign(strings_.size() + 1, nullptr);
    std::transform(strings_.begin(), strings_.end(), pointers_.begin(), [](std::string& text) { return text.data(); });
    return pointers_.data();
}

Result<id_t> to_id(Thread& thread, Value value, const char* kind) {
    if (!has_index(thread, value))
        return thread.raise(Exc::TypeError, "{} should be integer, not {}", kind, TypeName{value});
    Index id = TRY(to_clamped_index(thread, value));
    if (id < -1 || id >= static_cast<id_t>(-1))
        return thread.raise(Exc::OverflowError, "{} is {}", kind,
                            id < 0 ? "less than minimum" : "greater than maximum");
    return static_cast<id_t>(id);
}

}  // namespace pycore
