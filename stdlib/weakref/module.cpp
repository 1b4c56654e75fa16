// The _weakref module.
#include "proxy.h"
#include "pycore/api.h"
#include "pycore/weak_lists.h"

namespace pycore::weakref {
namespace {

Result<Ref<List>> references_to(Thread& thread, Value object) {
    Ref<List> references = make<List>(thread);
    for (WeakRef* reference = first_weak_reference(thread, object); reference; reference = reference->next) {
        if (reference->refcount != 0)
            TRY(references->append(thread, *reference));
    }
    return references;
}

Result<Index> count_references(Thread& thread, Value object) { return TRY(references_to(thread, object))->length(); }

Result<Ref<WeakRef>> make_proxy(Thread& thread, Value object, Value callback) {
    return create_weak_reference(thread, thread.type(is_callable(thread, object) ? callable_proxy_spec : proxy_spec),
                                 object, callback);
}

// A callback may come late, when another thread has already put a live reference under the key.
Result<void> remove_dead_reference(Thread& thread, Dict& dict, Value key) {
    Owned reference = TRY(dict.get(thread, key));
    if (reference && !reference.is<WeakRef>())
        return thread.raise(Exc::TypeError, "not a weakref");
    if (!reference || reference.as<WeakRef>().get())
        return {};
    Owned removed = TRY(dict.pop(thread, key));
    if (removed && removed != reference)
        TRY(dict.set_default(thread, key, removed));
    return {};
}

constexpr MethodDef functions[] = {
    method<"getweakrefcount(object, /)", count_references>(
        "Gives the number of weak references and proxies to an object."),
    method<"getweakrefs(object, /)", references_to>("Lists the weak references and proxies to an object."),
    method<"proxy(object, callback=None, /)", make_proxy>("Makes a proxy that does not keep the object alive."),
    method<"_remove_dead_weakref(dct, key, /)", remove_dead_reference>(
        "Deletes a key if its value is a dead weak reference."),
};

Result<void> initialize(Thread& thread, Module& module) {
    TRY(module.add(thread, "ref", thread.type<WeakRef>()));
    TRY(module.add(thread, "ReferenceType", thread.type<WeakRef>()));
    TRY(module.add(thread, "ProxyType", thread.type(proxy_spec)));
    return module.add(thread, "CallableProxyType", thread.type(callable_proxy_spec));
}

constexpr ModuleSpec module_spec{
    .name = "_weakref", .doc = "Weak references and proxies.", .functions = functions, .initialize = initialize};

}  // namespace
}  // namespace pycore::weakref

PYCORE_MODULE(pycore::weakref::module_spec)
