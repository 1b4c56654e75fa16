#include "adapting.h"

#include <deque>

#include "pycore/catalog.h"
#include "pycore/classes.h"
#include "pycore/files.h"

namespace pycore::python2 {
namespace {

struct WrappedDef : MethodDef {
    const MethodDef* original;
    Wrapper wrapper;
};

struct WrappedDefs {
    std::deque<WrappedDef> all;
};

Result<Owned> run_wrapper(Thread& thread, const Value* bound, const MethodDef& def) {
    const auto& wrapped = static_cast<const WrappedDef&>(def);
    return wrapped.wrapper({thread, bound, *wrapped.original});
}

void wrap_entry(Thread& thread, Value entry, Wrapper wrapper) {
    NativeFunction* function =
        entry.is<SlotWrapper>() ? entry.as<SlotWrapper>().native.get() : entry.as_if<NativeFunction>();
    if (!function)
        return;
    WrappedDef& wrapped =
        thread.state<WrappedDefs>().all.emplace_back(WrappedDef{*function->def, function->def, wrapper});
    wrapped.thunk = run_wrapper;
    function->def = &wrapped;
}

Dict& namespace_of(Value owner) { return owner.is<Module>() ? owner.as<Module>().globals() : *owner.as<Type>().dict; }

Result<Value> required(Thread& thread, const Dict& names, std::string_view name) {
    if (Value found = names.get_name(thread, name))
        return found;
    return thread.raise(Exc::ImportError, "a bundled module lacks '{}', which the 2.7 dialect needs", name);
}

template <class Change>
Result<Owned> change_leaves(Thread& thread, Value value, Change change) {
    if (!value.is_exact<Tuple>() && !value.is_exact<List>())
        return change(value);
    Ref<List> items = TRY(List::from(thread, items_of(value)));
    for (Index position = 0; position < items->length(); ++position)
        items->items()[position] = TRY(change_leaves(thread, (*items)[position], change));
    return value.is<List>() ? Result<Owned>{items} : Result<Owned>{Tuple::from(thread, items->values())};
}

}  // namespace

Result<void> adapt(Thread& thread, Module& module, std::string_view source, std::string_view names) {
    Dict& globals = module.globals();
    Ref<Dict> kept = TRY(globals.copy(thread));
    TRY(initialize_as_bundled(thread, module, source));
    for (std::string_view name : files::split(names, ' ')) {
        if (!name.ends_with('*')) {
            size_t equals = name.find('=');
            Value value = TRY(required(thread, globals, name.substr(equals + 1)));
            TRY(kept->set_name(thread, name.substr(0, equals), value));
            continue;
        }
        name.remove_suffix(1);
        for (size_t at = 0; DictEntry* entry = globals.next(at);) {
            if (entry->key.as<Str>().bytes().starts_with(name))
                TRY(kept->set(thread, entry->key, entry->value));
        }
    }
    TRY(kept->set_name(thread, "__doc__", globals.get_name(thread.name<"__doc__">())));
    globals.clear();
    return globals.merge(thread, kept);
}

Result<Owned> WrappedCall::proceed_with(size_t position, Value replacement) const {
    Value changed[Signature::max_parameters];
    std::copy_n(bound, original.signature.count, changed);
    changed[position] = replacement;
    return original.thunk(thread, changed, original);
}

Result<void> wrap(Thread& thread, Value owner, std::string_view names, Wrapper wrapper) {
    const Dict& entries = namespace_of(owner);
    if (names == "*") {
        for (size_t at = 0; DictEntry* entry = entries.next(at);)
            wrap_entry(thread, entry->value, wrapper);
    } else {
        for (std::string_view name : files::split(names, ' '))
            wrap_entry(thread, TRY(required(thread, entries, name)), wrapper);
    }
    if (Type* type = owner.as_if<Type>()) {
        type->slots.construct = nullptr;
        withdraw_versions(*type);
    }
    return {};
}

Result<void> add_methods(Thread& thread, Type& type, std::span<const MethodDef> methods) {
    for (const MethodDef& def : methods)
        TRY(type.define(thread, def.name(), NativeFunction::create_method(thread, def, type)));
    return {};
}

Result<void> alias(Thread& thread, Value owner, std::string_view name, std::string_view original) {
    Owned value = TRY(required(thread, namespace_of(owner), original));
    return owner.is<Type>() ? owner.as<Type>().define(thread, name, value)
                            : owner.as<Module>().add(thread, name, value);
}

Result<Type*> type_in(Thread& thread, Module& module, std::string_view name) {
    return convert<Type&>(thread, TRY(required(thread, module.globals(), name)), {});
}

Result<Owned> widen_texts(Thread& thread, Value value, Value spared) {
    return change_leaves(thread, value, [&](Value leaf) -> Result<Owned> {
        if (leaf.is_exact<Str>() && leaf != spared)
            return as_wide_str(thread, leaf.as<Str>());
        return leaf;
    });
}

Result<Owned> giving_unicode(const WrappedCall& call) { return widen_texts(call.thread, TRY(call.proceed())); }

Result<Owned> giving_long(const WrappedCall& call) {
    return change_leaves(call.thread, TRY(call.proceed()), [&](Value leaf) -> Result<Owned> {
        if (is_exact_int(leaf))
            return as_wide_int(call.thread, leaf);
        return leaf;
    });
}

Result<Owned> giving_tuple(const WrappedCall& call) { return Tuple::from(call.thread, items_of(TRY(call.proceed()))); }

Result<Owned> recast_os_error(Thread& thread, Result<Owned> outcome, Type& type) {
    if (outcome.ok() || &type_of(thread, thread.exception) != &thread.type(Exc::OSError))
        return outcome;
    Ref<Exception> error = thread.take_exception();
    Ref<List> arguments = TRY(List::from(thread, error->args->values()));
    if (Owned filename = TRY(get_attr(thread, error, "filename")); !filename.is_none() && arguments->length() == 2)
        TRY(arguments->append(thread, filename));
    return thread.raise_exception(TRY(to_exception(thread, TRY(call_with(thread, type, arguments->values())))));
}

Result<Owned> raising_io_error(const WrappedCall& call) {
    return recast_os_error(call.thread, call.proceed(), io_error(call.thread));
}

Result<Owned> narrowed(Thread& thread, Value value) {
    if (is_unicode(value))
        return coerce_to_str(thread, value.as<Str>());
    return value;
}

Result<AnyBytes> AnyBytes::from_argument(Thread& thread, Value given, Parameter parameter) {
    Owned bytes = TRY(narrowed(thread, given));
    if (!has_buffer(thread, bytes))
        return parameter.reject(thread, "string or buffer", given);
    return AnyBytes{TRY(Buffer::of(thread, bytes))};
}

}  // namespace pycore::python2
