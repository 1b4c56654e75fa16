// _warnings: filters and shows warnings with no Lib code. Once `warnings` is imported, its filters, once-registry,
// default action and way of showing are the ones that count.
#include "pycore/api.h"
#include "pycore/command_source.h"
#include "pycore/frame.h"
#include "pycore/interpreter.h"
#include "pycore/reporting.h"
#include "pycore/streams.h"

namespace pycore {
namespace {

struct State {
    Ref<List> filters;
    Ref<Dict> once_registry;
    Ref<Str> default_action;
    int64_t filters_version = 0;  // A module's registry is void once this has moved on.
};

struct Warning {
    Owned message;  // An instance of the category, or what to make one from.
    Owned category;
    Ref<Str> filename;
    int line = 0;
    Owned module;    // Empty: named after the file.
    Owned registry;  // A dict, or None.
    Owned source_line = None;
    Owned source = None;
};

Result<Owned> lib_attribute(Thread& thread, Str& name, bool imports = false) {
    Owned module = loaded_modules(thread).get_name(thread.name<"warnings">());
    if (!module && imports && !thread.interpreter.is_finalizing) {
        Result<Owned> imported = import_module(thread, "warnings");
        if (imported.failed() && !thread.catch_exception(Exc::ImportError))
            return Raised{};
        module = imported.value();
    }
    return module ? find_attr(thread, module, name) : Owned{};
}

// Brings `kept` up to date with Lib's attribute, if there is one.
template <class T>
Result<Ref<T>> current(Thread& thread, Ref<T>& kept, Str& name, const char* complaint) {
    if (Owned value = TRY(lib_attribute(thread, name))) {
        if (!value.is<T>())
            return thread.raise(std::is_same_v<T, List> ? Exc::ValueError : Exc::TypeError, complaint, TypeName{value});
        kept = std::move(value).cast<T>();
    }
    return kept;
}

// A pattern is None, the text itself, or a compiled regular expression.
Result<bool> matches(Thread& thread, Value pattern, Value text) {
    if (pattern.is_none())
        return true;
    if (pattern.is_exact<Str>())
        return text.is<Str>() && pattern.as<Str>().equals(text.as<Str>());
    return is_true(thread, TRY(call_method(thread, pattern, thread.name<"match">(), text)));
}

struct Verdict {
    Ref<Str> action;
    Owned filter = None;
};

Result<Verdict> consult_filters(Thread& thread, const Warning& warning, Value text) {
    auto& state = thread.state<State>();
    Ref<List> filters =
        TRY(current(thread, state.filters, thread.name<"filters">(), "_warnings.filters must be a list"));
    for (Index position = 0; position < filters->length(); ++position) {
        Owned item = (*filters)[position];
        if (!item.is<Tuple>() || item.as<Tuple>().length() != 5)
            return thread.raise(Exc::ValueError, "_warnings.filters item {} isn't a 5-tuple", position);
        const Tuple& filter = item.as<Tuple>();
        if (!filter[0].is<Str>())
            return thread.raise(Exc::TypeError, "action must be a string, not '{}'", TypeName{filter[0]});
        bool applies = TRY(matches(thread, filter[1], text));
        applies &= TRY(matches(thread, filter[3], warning.module));
        applies &= TRY(is_subclass(thread, warning.category, filter[2]));
        if (Index line = TRY(to_index(thread, filter[4])); applies && (line == 0 || line == warning.line))
            return Verdict{filter[0].as<Str>(), item};
    }
    return Verdict{TRY(current(thread, state.default_action, thread.name<"defaultaction">(),
                               "_warnings.defaultaction must be a string, not '{}'"))};
}

Result<bool> was_given(Thread& thread, Dict& registry, Value key) {
    Value version = Value::small_int(thread.state<State>().filters_version);
    if (registry.get_name(thread.name<"version">()) != version) {
        registry.clear();
        TRY(registry.set(thread, thread.name<"version">(), version));
    }
    return is_true(thread, Owned{TRY(registry.get(thread, key))}.or_none());
}

// Records the key, and tells whether it is new.
Result<bool> is_first(Thread& thread, Dict& registry, Value key) {
    if (TRY(was_given(thread, registry, key)))
        return false;
    TRY(registry.set(thread, key, True));
    return true;
}

Result<void> show_natively(Thread& thread, const Warning& warning, Value text) {
    Owned file = sys_namespace(thread).get_name(thread.name<"stderr">());
    if (!file || file.is_none())
        return {};
    Owned category_name = TRY(get_attr(thread, warning.category, thread.name<"__name__">()));
    TRY(write_text(thread, file,
                   *TRY(format_str(thread, "{}:{}: {}: {}\n", *warning.filename, warning.line, StrOf{category_name},
                                   StrOf{text}))));
    Owned line = warning.source_line.is_none() ? Owned{source_line(thread, *warning.filename, warning.line)}
                                               : TRY(call_method(thread, warning.source_line, "strip"));
    if (!TRY(is_true(thread, line)))
        return {};
    return write_text(thread, file, *TRY(format_str(thread, "  {}\n", StrOf{line})));
}

Result<void> show(Thread& thread, const Warning& warning, Value text) {
    // Only Lib can say where a source object was allocated, or quote -c's code once that is running.
    bool needs_lib = !warning.source.is_none() ||
                     (thread.frame && warning.filename->equals("<string>") && !command_source(thread).empty());
    Owned show_message = TRY(lib_attribute(thread, thread.name<"_showwarnmsg">(), needs_lib));
    if (!show_message) {
        if (show_natively(thread, warning, text).failed())
            thread.exception = nullptr;
        return {};
    }
    if (!is_callable(thread, show_message))
        return thread.raise(Exc::TypeError, "warnings._showwarnmsg() must be set to a callable");
    Owned record_class = TRY(lib_attribute(thread, thread.name<"WarningMessage">()));
    if (!record_class)
        return thread.raise(Exc::RuntimeError, "unable to get warnings.WarningMessage");
    Owned record = TRY(call(thread, record_class, warning.message, warning.category, warning.filename,
                            Value::small_int(warning.line), None, None, warning.source));
    TRY(call(thread, show_message, record));
    return {};
}

Result<Ref<Str>> module_named_after(Thread& thread, const Str& filename) {
    if (filename.length() == 0)
        return Str::from(thread, "<unknown>");
    Index stem = filename.length() - 3;
    bool is_source = stem >= 0 && filename.find(thread.name<".py">(), stem, filename.length()) == stem;
    return filename.substring(thread, 0, is_source ? stem : filename.length());
}

// Whether an action that shows a warning only once has yet to show this one.
Result<bool> is_due(Thread& thread, const Warning& warning, const Verdict& verdict, Value text) {
    const Str& action = *verdict.action;
    Ref<Dict> registry = warning.registry.is<Dict>() ? Ref{warning.registry.as<Dict>()} : nullptr;
    if (action.equals("once")) {
        if (!registry)
            registry = TRY(current(thread, thread.state<State>().once_registry, thread.name<"onceregistry">(),
                                   "_warnings.onceregistry must be a dict, not '{}'"));
        return is_first(thread, *registry, pack(thread, text, warning.category));
    }
    if (action.equals("module"))
        return registry ? is_first(thread, *registry, pack(thread, text, warning.category, 0)) : true;
    if (!action.equals("default"))
        return thread.raise(Exc::RuntimeError, "Unrecognized action ({}) in warnings.filters:\n {}", Repr{action},
                            Repr{verdict.filter});
    return true;
}

Result<void> issue(Thread& thread, Warning warning) {
    if (warning.module.is_none())
        return {};  // Its module has been torn down.
    if (!warning.registry.is_none() && !warning.registry.is<Dict>())
        return thread.raise(Exc::TypeError, "'registry' must be a dict or None");
    if (!warning.module)
        warning.module = TRY(module_named_after(thread, *warning.filename));
    Owned text = warning.message;
    if (TRY(is_instance(thread, warning.message, thread.type(Exc::Warning)))) {
        text = TRY(to_str(thread, warning.message));
        warning.category = type_of(thread, warning.message);
    } else {
        warning.message = TRY(call(thread, warning.category, text));
    }

    Ref<Tuple> key = pack(thread, text, warning.category, warning.line);
    Dict* registry = warning.registry.as_if<Dict>();
    if (registry && TRY(was_given(thread, *registry, key)))
        return {};
    Verdict verdict = TRY(consult_filters(thread, warning, text));
    if (verdict.action->equals("error"))
        return thread.raise_exception(TRY(to_exception(thread, warning.message)));
    if (verdict.action->equals("ignore"))
        return {};
    if (!verdict.action->equals("always") && !verdict.action->equals("all")) {
        if (registry)
            TRY(registry->set(thread, key, True));
        if (!TRY(is_due(thread, warning, verdict, text)))
            return {};
    }
    return show(thread, warning, text);
}

bool is_import_machinery(const Frame& frame) {
    std::string filename = frame.code->filename->utf8();
    return filename.find("importlib") != std::string::npos && filename.find("_bootstrap") != std::string::npos;
}

bool is_skipped(const Frame& frame, const Tuple& prefixes) {
    for (Value prefix : prefixes) {
        if (frame.code->filename->utf8().starts_with(prefix.as<Str>().utf8()))
            return true;
    }
    return is_import_machinery(frame);
}

Frame* frame_to_blame(Thread& thread, Index stack_level, const Tuple& skipped_prefixes) {
    Frame* frame = thread.frame;
    bool counts_all = frame && is_import_machinery(*frame);
    for (; frame && stack_level > 1; --stack_level) {
        do
            frame = frame->caller;
        while (frame && !counts_all && is_skipped(*frame, skipped_prefixes));
    }
    return frame;
}

Result<Owned> category_of(Thread& thread, Value message, Value category) {
    Type& base = thread.type(Exc::Warning);
    if (TRY(is_instance(thread, message, base)))
        return type_of(thread, message);
    if (category.is_none())
        return thread.type(Exc::UserWarning);
    if (Result<bool> derives = is_subclass(thread, category, base); derives.failed() || !derives.value())
        return thread.raise(Exc::TypeError, "category must be a Warning subclass, not '{}'", TypeName{category});
    return category;
}

Result<void> warn_from_stack(Thread& thread, Value message, Value category, Index stack_level, Value source,
                             const Tuple& skipped_prefixes) {
    Owned chosen_category = TRY(category_of(thread, message, category));
    for (Value prefix : skipped_prefixes) {
        if (!prefix.is<Str>())
            return thread.raise(Exc::TypeError, "Found non-str '{}' in skip_file_prefixes.", TypeName{prefix});
        stack_level = std::max<Index>(stack_level, 2);
    }
    Frame* frame = frame_to_blame(thread, stack_level, skipped_prefixes);
    Ref<Dict> globals = frame ? frame->globals() : sys_namespace(thread);
    Owned module = globals->get_name(thread.name<"__name__">());
    Owned registry = TRY(globals->set_default(thread, thread.name<"__warningregistry__">(), make<Dict>(thread)));
    return issue(thread, {.message = message,
                          .category = chosen_category,
                          .filename = frame ? *frame->code->filename : thread.name<"<sys>">(),
                          .line = frame ? frame->line() : 0,
                          .module = module.is<Str>() || module.is_none() ? module : Owned{thread.name<"<string>">()},
                          .registry = registry,
                          .source = source});
}

// The line as the module's loader gives it, or None.
Result<Owned> line_from_loader(Thread& thread, Dict& globals, int line) {
    Owned choose_loader = TRY(import_attr(thread, "importlib._bootstrap_external", "_bless_my_loader"));
    Owned loader = TRY(call(thread, choose_loader, globals));
    Owned name = globals.get_name(thread.name<"__name__">());
    Owned get_source = name ? TRY(find_attr(thread, loader, "get_source")) : Owned{};
    Owned source = get_source ? TRY(call(thread, get_source, name)) : Owned{None};
    if (source.is_none())
        return None;
    Owned lines = TRY(call_method(thread, thread.type<Str>(), "splitlines", source));
    if (line < 1)
        return thread.raise(Exc::IndexError, "list index out of range");
    return get_item(thread, lines, Value::small_int(line - 1));
}

Result<void> warn_explicit(Thread& thread, Value message, Value category, Str& filename, int line, Value module,
                           Value registry, Value module_globals, Value source) {
    Warning warning{message, category, filename, line, module, registry, None, source};
    if (module_globals.is<Dict>())
        warning.source_line = TRY(line_from_loader(thread, module_globals.as<Dict>(), line));
    else if (!module_globals.is_none())
        return thread.raise(Exc::TypeError, "module_globals must be a dict, not '{}'", TypeName{module_globals});
    return issue(thread, std::move(warning));
}

void note_new_filters(Thread& thread) { ++thread.state<State>().filters_version; }

Result<void> initialize(Thread& thread, Module& module) {
    auto& state = thread.state<State>();
    if (!state.filters) {
        state.filters = make<List>(thread);
        TRY(state.filters->append(thread,
                                  pack(thread, "default", None, thread.type(Exc::DeprecationWarning), "__main__", 0)));
        for (Exc ignored :
             {Exc::DeprecationWarning, Exc::PendingDeprecationWarning, Exc::ImportWarning, Exc::ResourceWarning})
            TRY(state.filters->append(thread, pack(thread, "ignore", None, thread.type(ignored), None, 0)));
        state.once_registry = make<Dict>(thread);
        state.default_action = thread.name<"default">();
    }
    TRY(module.add(thread, "filters", state.filters));
    TRY(module.add(thread, "_onceregistry", state.once_registry));
    return module.add(thread, "_defaultaction", state.default_action);
}

constexpr MethodDef functions[] = {
    method<"warn(message, category=None, stacklevel=1, source=None, *, skip_file_prefixes=())", warn_from_stack>(
        "Issues a warning about the caller, or about one of its callers."),
    method<"warn_explicit(message, category, filename, lineno, module=<unset>, registry=None, module_globals=None, "
           "source=None)",
           warn_explicit>("Issues a warning about a given line."),
    method<"_filters_mutated()", note_new_filters>("Forgets which warnings have been shown."),
};

constexpr ModuleSpec warnings_module{
    .name = "_warnings", .doc = "Filters and shows warnings.", .functions = functions, .initialize = initialize};

}  // namespace

PYCORE_MODULE(warnings_module)

}  // namespace pycore
