// The Python side of modules.
#include "objects.h"
#include "pycore/importing.h"

namespace pycore::builtins {
namespace {

Ref<Module> module_new(Thread& thread, Type& cls, Args) {
    Ref<Module> module = make_as<Module>(thread, cls);
    module->dict = make<Dict>(thread);
    return module;
}

Result<void> module_init(Thread& thread, Module& self, const Str& name, Value doc) {
    TRY(self.add(thread, "__name__", name));
    TRY(self.add(thread, "__doc__", doc));
    for (const char* key : {"__package__", "__loader__", "__spec__"})
        TRY(self.add(thread, key, None));
    return {};
}

Result<Owned> get_dict(Thread& thread, Module& self) {
    TRY(complete_namespace(thread, self.globals()));
    return self.dict;
}

// A subclass may have its own idea of __dict__.
Result<Ref<Dict>> shown_dict(Thread& thread, Module& self) {
    Owned dict = TRY(get_attr(thread, self, thread.name<"__dict__">()));
    if (!dict.is<Dict>())
        return thread.raise(Exc::TypeError, "<module>.__dict__ is not a dictionary");
    return std::move(dict).cast<Dict>();
}

Result<Owned> module_dir(Thread& thread, Module& self) {
    Ref<Dict> dict = TRY(shown_dict(thread, self));
    if (Owned custom = dict->get_name(thread.name<"__dir__">()))
        return call(thread, custom);
    return List::from_iterable(thread, dict);
}

Result<Owned> get_annotations(Thread& thread, Module& self) {
    return Owned{TRY(self.globals().set_default(thread, thread.name<"__annotations__">(), make<Dict>(thread)))};
}

Result<void> set_annotations(Thread& thread, Module& self, Value annotations) {
    Str& key = thread.name<"__annotations__">();
    if (annotations)
        return self.globals().set(thread, key, annotations);
    if (!TRY(self.globals().pop(thread, key)))
        return thread.raise_with(Exc::AttributeError, key);
    return {};
}

Result<Ref<Str>> module_repr(Thread& thread, Value self) {
    TRY(load_importlib(thread));
    return to_str(thread, TRY(call(thread, TRY(import_attr(thread, "_frozen_importlib", "_module_repr")), self)));
}

constexpr MethodDef module_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", module_new>("Makes a module with an empty namespace."),
    method<"__init__(self, /, name, doc=None)", module_init>("Sets the module's name and docstring."),
    method<"__dir__(self, /)", module_dir>("Lists the module's names, or calls its own __dir__."),
};

constexpr PropertyDef module_properties[] = {
    read_only(property<get_dict>("__dict__")),
    property<get_annotations, set_annotations>("__annotations__"),
};

}  // namespace

constinit const TypeSpec module_spec{
    .name = "module",
    .doc = "A namespace with a name, as import makes.",
    .flags = Subclassable | WeaklyReferenceable,
    .methods = module_methods,
    .properties = module_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = module_repr;
            slots.get_attr = module_get_attr;
        },
};

}  // namespace pycore::builtins
