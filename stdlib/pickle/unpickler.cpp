// Unpickler, load() and loads().
#include "loader.h"
#include "memo_proxy.h"

namespace pycore::pickle {
namespace {

struct Unpickler : Object {
    static const TypeSpec spec;
    static constexpr const char* memo_proxy_name = "_pickle.UnpicklerMemoProxy";

    explicit Unpickler(Thread& thread) { options.memo = make<Dict>(thread); }
    void trace(Tracer& tracer) {
        file.trace(tracer);
        options.trace(tracer);
    }

    static void clear_memo(Thread&, Unpickler& self) {
        Ref { self.options.memo } -> clear();
    }
    Result<Ref<Dict>> copy_memo(Thread& thread) const { return options.memo->copy(thread); }

    FileMethods file;
    LoadOptions options;
    int protocol = 0;
};

Result<FileMethods> methods_of(Thread& thread, Value file) {
    FileMethods methods;
    methods.peek = TRY(find_attr(thread, file, thread.name<"peek">()));
    methods.read = TRY(find_attr(thread, file, thread.name<"read">()));
    methods.readline = TRY(find_attr(thread, file, thread.name<"readline">()));
    if (!methods.read || !methods.readline)
        return thread.raise(Exc::TypeError, "file must have 'read' and 'readline' attributes");
    return methods;
}

Result<LoadOptions> read_options(Thread& thread, bool fix_imports, std::string encoding, std::string errors,
                                 Value buffers) {
    Owned iterator = buffers && !buffers.is_none() ? TRY(get_iterator(thread, buffers)) : Owned{};
    return LoadOptions{std::move(encoding), std::move(errors), fix_imports, iterator, make<Dict>(thread)};
}

Owned unpickler_new(Thread& thread, Type& cls, Args) { return make_as<Unpickler>(thread, cls, thread); }

Result<void> unpickler_init(Thread& thread, Unpickler& self, Value file, bool fix_imports, std::string encoding,
                            std::string errors, Value buffers) {
    FileMethods methods = TRY(methods_of(thread, file));
    LoadOptions options = TRY(read_options(thread, fix_imports, std::move(encoding), std::move(errors), buffers));
    std::swap(self.file, methods);
    std::swap(self.options, options);
    self.protocol = 0;
    return {};
}

Result<Owned> unpickler_load(Thread& thread, Unpickler& self) {
    if (!self.file.read)
        return cannot_unpickle(thread, "Unpickler.__init__() was not called by {}.__init__()", TypeName{self});
    Reader reader{thread, self.file};
    return Loader{thread, reader, self.options, self, self.protocol}.load();
}

Result<Owned> unpickler_find_class(Thread& thread, const Unpickler& self, Value module, Value name) {
    return find_class(thread, {module, name}, self.protocol, self.options.fix_imports);
}

Result<Owned> unpickler_persistent_load(Thread& thread, Value, Value) { return refuse_persistent_id(thread); }

Result<void> set_memo(Thread& thread, Unpickler& self, Value value) {
    Ref<Dict> memo = TRY(MemoProxy<Unpickler>::contents_of(thread, value));
    for (size_t at = 0; const DictEntry* entry = memo->next(at);) {
        if (!is_int(entry->key))
            return thread.raise(Exc::TypeError, "memo key must be integers");
        if (int_sign(entry->key) < 0)
            return thread.raise(Exc::ValueError, "memo key must be positive integers.");
    }
    self.options.memo = std::move(memo);
    return {};
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", unpickler_new>("Makes an unpickler with no file."),
    method<"__init__(self, /, file, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=<unset>)",
           unpickler_init>("Sets the file and the options."),
    method<"load(self, /)", unpickler_load>("Reads one pickle from the file, and gives its object."),
    method<"find_class(self, module_name, global_name, /)", unpickler_find_class>(
        "Imports a module and gives the object of that name in it."),
    method<"persistent_load(self, pid, /)", unpickler_persistent_load>(
        "Raises UnpicklingError. An override gives the object for an ID."),
};
constexpr PropertyDef properties[] = {property<MemoProxy<Unpickler>::of, set_memo>("memo")};

constinit const TypeSpec Unpickler::spec{
    .name = "_pickle.Unpickler",
    .doc = "Unpickler(file, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=())\n--\n\nReads pickles "
           "from a binary file.",
    .layout = &layout_of<Unpickler>,
    .flags = Subclassable,
    .methods = methods,
    .properties = properties,
};

template <class Source>
Result<Owned> load_from(Thread& thread, Source source, bool fix_imports, std::string encoding, std::string errors,
                        Value buffers) {
    Reader reader{thread, std::move(source)};
    int protocol = 0;
    LoadOptions options = TRY(read_options(thread, fix_imports, std::move(encoding), std::move(errors), buffers));
    return Loader{thread, reader, std::move(options), {}, protocol}.load();
}

Result<Owned> load(Thread& thread, Value file, bool fix_imports, std::string encoding, std::string errors,
                   Value buffers) {
    return load_from(thread, TRY(methods_of(thread, file)), fix_imports, std::move(encoding), std::move(errors),
                     buffers);
}

constexpr MethodDef functions[] = {
    method<"load(file, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=<unset>)", load>(
        "Reads one pickle from a binary file, and gives its object."),
    method<"loads(data, /, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=<unset>)",
           load_from<Buffer>>("Gives the object that a pickle's bytes describe."),
};

}  // namespace

Result<void> add_unpickler(Thread& thread, Module& module) {
    TRY(add_functions(thread, module, functions));
    return module.add_type(thread, thread.type<Unpickler>());
}

}  // namespace pycore::pickle
