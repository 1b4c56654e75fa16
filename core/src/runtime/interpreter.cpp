// Start-up, in order: the heap and the core's types; the builtins plugin, which gives them behaviour; the opcode set
// and extra plugins; the modules builtins, sys and __main__; passes written in Python; warnings, under -W; site.
#include "pycore/interpreter.h"

#include <sys/auxv.h>

#include "heap/pages.h"
#include "imports/import_state.h"
#include "objects/bootstrap.h"
#include "pycore/embed.h"
#include "pycore/files.h"
#include "pycore/leaks.h"
#include "pycore/opcode_set.h"
#include "runtime/fingerprint.h"
#include "runtime/plugin_table.h"
#include "runtime/thread_table.h"

namespace pycore {
namespace {

[[gnu::used]] std::atomic<ThreadTable*> last_kept_threads;  // Where leak checkers can reach it.

Folders find_folders(const Configuration& configuration) {
    std::string home = home_folder();
    const std::string& dialect = configuration.variant.dialect;
    bool is_default = dialect == Variant{}.dialect;
    bool has_own_lib = is_default && !configuration.lib_folder.empty();
    return {.home = home,
            .prefix = home,
            .overlay = files::join(home, is_default ? "lib/overlay" : "lib/overlay" + dialect),
            .lib = has_own_lib ? configuration.lib_folder : files::join(home, "lib/python" + dialect)};
}

void seed_hashes_once(const Options& options) {
    static std::once_flag once;
    std::call_once(once, [&] {
        // The kernel gives each process 16 random bytes. They also guard the C stack, so they are hashed first.
        std::string_view entropy{reinterpret_cast<const char*>(getauxval(AT_RANDOM)), 16};
        seed_hashes(options.hash_seed ? *options.hash_seed : stable_hash(entropy));
    });
}

std::string describe_pending(Thread& thread) {
    Error error = take_error(thread);
    return error.type == plugin_error(thread).display_name ? error.message
                                                           : "start-up failed: " + error.type + ": " + error.message;
}

bool wants_fault_handler(const Options& options) {
    const char* variable = options.ignore_environment ? nullptr : std::getenv("PYTHONFAULTHANDLER");
    return options.dev_mode || options.extra("faulthandler") || (variable && *variable);
}

Result<void> start_tracing_memory(Thread& thread, const Options& options) {
    const char* variable = options.ignore_environment ? nullptr : std::getenv("PYTHONTRACEMALLOC");
    auto option = options.extra("tracemalloc");
    if (!option && (!variable || !*variable))
        return {};
    Ref<Str> text = Str::from(thread, !option           ? std::string_view{variable}
                                      : option->empty() ? "1"
                                                        : std::string_view{*option});
    Owned frames = TRY(call(thread, thread.type(Kind::Int), text));
    if (frames != Value::small_int(0))
        TRY(call(thread, TRY(import_attr(thread, "_tracemalloc", "start")), frames));
    return {};
}

Result<void> start_modules(Thread& thread) {
    const Configuration& configuration = thread.interpreter.configuration;
    TRY(initialize_first_modules(thread));
    if (configuration.host.handles_signals)
        install_default_signal_handlers(thread);
    TRY(run_python_plugins(thread));
    if (!configuration.options.warning_filters.empty())
        TRY(import_module(thread, "warnings"));
    if (wants_fault_handler(configuration.options))
        TRY(call(thread, TRY(import_attr(thread, "faulthandler", "enable"))));
    TRY(start_tracing_memory(thread, configuration.options));
    if (!configuration.options.imports_site || is_dropped(thread, "site"))
        return {};
    // Loading the absent plugin gives the error that says where it was looked for.
    if (!has_native_module(thread, "site"))
        TRY(load_plugin(thread, "module", "site"));
    TRY(import_module(thread, "site"));
    return {};
}

}  // namespace

Interpreter::Interpreter(Configuration chosen)
    : configuration{std::move(chosen)}, folders{find_folders(configuration)}, statics{std::make_unique<StaticTable>()},
      threads{std::make_unique<ThreadTable>()}, plugins{std::make_unique<PluginTable>()} {
    plugins->folders = plugin_search_path(variant());
    seed_hashes_once(options());
    create_heap(heap);
    main_thread_ = std::make_unique<Thread>(*this);
    threads->main = main_thread_.get();
    make_current(*main_thread_);
    create_core_types(*main_thread_);
}

Problem Interpreter::start() {
    Thread& thread = *main_thread_;
    if (std::string problem; !prepare_plugin(*this, "module", "builtins", problem))
        return problem;
    if (load_plugin(thread, "module", "builtins").failed() || install_dialect(thread).failed() ||
        create_first_modules(thread).failed() || assemble_variant(thread).failed())
        return describe_pending(thread);
    int_max_str_digits(thread) = options().int_max_str_digits;
    prepare_to_run(thread);
    has_started_ = true;
    if (start_modules(thread).failed())
        return describe_pending(thread);
    return {};
}

std::unique_ptr<Interpreter> Interpreter::create(Configuration configuration, std::string& problem) {
    std::unique_ptr<Interpreter> interpreter{new Interpreter{std::move(configuration)}};
    Problem failure = interpreter->start();
    problem = failure.value_or("");
    return failure ? nullptr : std::move(interpreter);
}

void free_and_report_leaks(Interpreter& interpreter) {
    if (interpreter.threads->has_abandoned_threads)
        return;
    interpreter.heap.state->is_closing = interpreter.heap.state->reports_leaks = true;
    delete &interpreter;
}

Interpreter::~Interpreter() {
    Thread& thread = *main_thread_;
    Thread* outer = current_thread_if_any();
    make_current(thread);
    shut_down();
    is_finalizing = true;
    clear_thread(thread);
    run_exit_functions = {};
    audit_hooks.clear();
    plugins->error_class = nullptr;
    statics->dispose_states();
    destroy_all_objects(thread);
    statics->dispose_states();
    if (has_started_)
        finish_running(thread);
    destroy_heap(heap);
    main_thread_.reset();
    // Daemon threads that are still blocked will look at the lock when they wake.
    if (threads->lock.is_shared())
        last_kept_threads = threads.release();
    if (outer && outer != &thread)
        make_current(*outer);
}

}  // namespace pycore
