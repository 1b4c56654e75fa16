// Shutdown. Programs can see its order through their finalizers, so it is CPython's.
#include "imports/import_state.h"
#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/codecs.h"
#include "pycore/collector.h"
#include "pycore/exception.h"
#include "pycore/interpreter.h"
#include "pycore/operations.h"
#include "pycore/weakref.h"
#include "runtime/finalizers.h"
#include "runtime/thread_table.h"

namespace pycore {
namespace {

template <class T>
void ignore_failure(Thread& thread, const Result<T>& outcome) {
    if (outcome.failed())
        thread.take_exception();
}

void wait_for_threads(Thread& thread) {
    Owned threading = loaded_modules(thread).get_name(thread, "threading");
    if (threading && !threading.is_none() && call_method(thread, threading, "_shutdown").failed())
        report_unraisable(thread, {}, "Exception ignored on threading shutdown");
}

Result<void> flush(Thread& thread, std::string_view stream_name) {
    Owned stream = sys_namespace(thread).get_name(thread, stream_name);
    if (!stream || stream.is_none())
        return {};
    Result<Owned> closed = find_attr(thread, stream, "closed");
    ignore_failure(thread, closed);
    if (closed.failed() || closed.value() != True)
        TRY(call_method(thread, stream, "flush"));
    return {};
}

bool flush_standard_streams(Thread& thread) {
    bool flushed_output = flush(thread, "stdout").ok();
    if (!flushed_output)
        report_unraisable(thread, {}, "Exception ignored on flushing sys.stdout");
    Result<void> flushed_errors = flush(thread, "stderr");
    ignore_failure(thread, flushed_errors);
    return flushed_output && flushed_errors.ok();
}

// Sets names to None, those with one leading underscore first.
void clear_namespace(Thread& thread, Dict& names) {
    for (bool only_private : {true, false}) {
        for (size_t at = 0; DictEntry* entry = names.next(at);) {
            const Str* name = entry->key.as_if<Str>();
            if (!name || entry->value.is_none() || name->equals("__builtins__"))
                continue;
            bool is_private = name->length() > 0 && (*name)[0] == '_' && (*name)[1] != '_';
            if (is_private || !only_private)
                ignore_failure(thread, names.set(thread, Owned{*name}, None));
        }
    }
}

void reset_special_names(Thread& thread) {
    Dict& sys = sys_namespace(thread);
    ignore_failure(thread, builtins_namespace(thread).set_name(thread, "_", None));
    for (const char* name : {"path", "argv", "ps1", "ps2", "last_exc", "last_type", "last_value", "last_traceback",
                             "path_hooks", "path_importer_cache", "meta_path", "__interactivehook__"})
        ignore_failure(thread, sys.set_name(thread, name, None));
    for (std::string name : {"stdin", "stdout", "stderr"}) {
        Owned original = sys.get_name(thread, "__" + name + "__");
        ignore_failure(thread, sys.set_name(thread, name, original.or_none()));
    }
}

// Empties sys.modules, and gives weak references to what was in it.
std::vector<Ref<WeakRef>> release_modules(Thread& thread) {
    Dict& modules = loaded_modules(thread);
    std::vector<Ref<WeakRef>> released;
    for (size_t at = 0; DictEntry* entry = modules.next(at);) {
        if (!entry->value.is<Module>())
            continue;
        Result<Ref<WeakRef>> reference = WeakRef::create(thread, entry->value);
        ignore_failure(thread, reference);
        if (reference.ok())
            released.push_back(reference.value());
        entry->value = None;
    }
    modules.clear();
    return released;
}

// What a program put in builtins must not keep its modules alive.
void restore_builtins(Thread& thread) {
    Dict& builtins = builtins_namespace(thread);
    Ref<Dict> original = import_state(thread).original_builtins;
    Result<Ref<Dict>> changed = builtins.copy(thread);
    ignore_failure(thread, changed);
    if (original && changed.ok()) {
        builtins.clear();
        ignore_failure(thread, builtins.merge(thread, original));
    }
}

void tear_down_modules(Thread& thread) {
    // The program is told of no more collections.
    Ref<List> silenced_callbacks = std::move(collector_controls(thread).callbacks);
    reset_special_names(thread);
    std::vector<Ref<WeakRef>> released = release_modules(thread);
    restore_builtins(thread);
    collect(thread);
    for (auto reference = released.rbegin(); reference != released.rend(); ++reference) {
        Owned module = (*reference)->get();
        Ref<Dict> names = module ? Ref<Dict>{module.as<Module>().globals()} : nullptr;
        if (names && names.get() != &sys_namespace(thread) && names.get() != &builtins_namespace(thread))
            clear_namespace(thread, *names);
    }
    collect(thread);
}

}  // namespace

bool Interpreter::shut_down() {
    if (!has_started_ || std::exchange(has_shut_down_, true))
        return true;
    Thread& thread = Thread::current();
    wait_for_threads(thread);
    if (Owned exit_functions = run_exit_functions; exit_functions && call(thread, exit_functions).failed())
        report_unraisable(thread, exit_functions);
    is_finalizing = true;
    threads->lock.close_to_all_but(thread);
    abandon_other_threads(thread);
    bool is_flushed = flush_standard_streams(thread);
    restore_signal_handlers(thread);
    if (is_flushed && !is_teardown_observable(thread)) {
        reset_special_names(thread);
        clear_thread(thread);
        return flush_standard_streams(thread);
    }
    // CPython looks this codec up at start-up, so finalizers can use it once nothing can be imported.
    if (loaded_modules(thread).get_name(thread, "codecs"))
        ignore_failure(thread, lookup_codec(thread, "utf-8"));
    if (collector_controls(thread).is_enabled)
        collect(thread);
    tear_down_modules(thread);
    clear_thread(thread);
    is_flushed = is_flushed && flush_standard_streams(thread);
    // A stream that could not be flushed fails again when it is finalized, and has been reported already.
    if (!is_flushed)
        ignore_failure(thread, sys_namespace(thread).set_name(thread, "stderr", None));
    clear_namespace(thread, sys_namespace(thread));
    return is_flushed;
}

}  // namespace pycore
