// Pickler, dump() and dumps().
#include "memo_proxy.h"
#include "saver.h"

namespace pycore::pickle {
namespace {

struct Pickler : Object {
    static const TypeSpec spec;
    static constexpr const char* memo_proxy_name = "_pickle.PicklerMemoProxy";

    explicit Pickler(Thread& thread) : memo{thread} {}
    void trace(Tracer& tracer) {
        options.trace(tracer);
        memo.trace(tracer);
    }

    static void clear_memo(Thread&, Pickler& self) { self.memo.clear(); }
    Result<Ref<Dict>> copy_memo(Thread& thread) const { return memo.to_dict(thread); }

    SaveOptions options;
    SavedObjects memo;
};

// `file` is empty for dumps().
Result<SaveOptions> read_options(Thread& thread, Value file, std::optional<Index> wanted, bool fix_imports,
                                 Value buffer_callback) {
    Index protocol = wanted.value_or(default_protocol);
    if (protocol > highest_protocol)
        return thread.raise(Exc::ValueError, "pickle protocol must be <= {}", highest_protocol);
    SaveOptions options;
    options.protocol = protocol < 0 ? highest_protocol : static_cast<int>(protocol);
    options.is_binary = options.protocol > 0;
    options.fix_imports = fix_imports && options.protocol < 3;
    if (file && !(options.write = TRY(find_attr(thread, file, thread.name<"write">()))))
        return thread.raise(Exc::TypeError, "file must have a 'write' attribute");
    if (!buffer_callback.is_none() && options.protocol < 5)
        return thread.raise(Exc::ValueError, "buffer_callback needs protocol >= 5");
    if (!buffer_callback.is_none())
        options.buffer_callback = buffer_callback;
    return options;
}

Owned pickler_new(Thread& thread, Type& cls, Args) { return make_as<Pickler>(thread, cls, thread); }

Result<void> pickler_init(Thread& thread, Pickler& self, Value file, std::optional<Index> protocol, bool fix_imports,
                          Value buffer_callback) {
    SaveOptions options = TRY(read_options(thread, file, protocol, fix_imports, buffer_callback));
    if (self.options.write)
        self.memo = SavedObjects{thread};
    options.dispatch_table = TRY(find_attr(thread, self, thread.name<"dispatch_table">()));
    std::swap(self.options, options);
    return {};
}

Value pickler_persistent_id(Thread&, Value, Value) { return None; }

Result<void> pickler_dump(Thread& thread, Pickler& self, Value object) {
    if (!self.options.write)
        return cannot_pickle(thread, "Pickler.__init__() was not called by {}.__init__()", TypeName{self});
    SaveOptions options = self.options;
    options.reducer_override = TRY(find_attr(thread, self, thread.name<"reducer_override">()));
    options.persistent_id = TRY(get_attr(thread, self, thread.name<"persistent_id">()));
    // The inherited method always gives None, so it need not be called for each object.
    Value inherited = thread.type<Pickler>().lookup(thread, thread.name<"persistent_id">());
    if (auto* hook = options.persistent_id.as_if<NativeFunction>();
        hook && hook->def == inherited.as<NativeFunction>().def)
        options.persistent_id = Owned{};
    TRY(Saver{thread, std::move(options), self.memo}.dump(object));
    return {};
}

Result<void> set_memo(Thread& thread, Pickler& self, Value value) {
    Ref<Dict> entries = TRY(MemoProxy<Pickler>::contents_of(thread, value));
    SavedObjects memo{thread};
    for (size_t at = 0; const DictEntry* entry = entries->next(at);) {
        const Tuple* pair = entry->value.as_if<Tuple>();
        if (!pair || pair->size != 2)
            return thread.raise(Exc::TypeError, "'memo' values must be 2-item tuples");
        TRY(memo.add(thread, (*pair)[1], TRY(convert<uint32_t>(thread, (*pair)[0], {}))));
    }
    std::swap(self.memo, memo);
    return {};
}

Result<Owned> get_dispatch_table(Thread& thread, const Pickler& self) {
    if (!self.options.dispatch_table)
        return raise_attribute_error(thread, self, thread.name<"dispatch_table">());
    return self.options.dispatch_table;
}

void set_dispatch_table(Thread&, Pickler& self, Value table) { self.options.dispatch_table = table; }

template <bool SaveOptions::* Flag>
int get_flag(Thread&, const Pickler& self) {
    return self.options.*Flag;
}

template <bool SaveOptions::* Flag>
Result<void> set_flag(Thread& thread, Pickler& self, Value value) {
    if (!value)
        return thread.raise(Exc::TypeError, "can't delete numeric/char attribute");
    self.options.*Flag = TRY(to_index(thread, value)) != 0;
    return {};
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", pickler_new>("Makes a pickler with no file."),
    method<"__init__(self, /, file, protocol=None, fix_imports=True, buffer_callback=None)", pickler_init>(
        "Sets the file and the options."),
    method<"dump(self, obj, /)", pickler_dump>("Writes an object's pickle to the file."),
    method<"clear_memo(self, /)", Pickler::clear_memo>("Forgets the objects written so far."),
    method<"persistent_id(self, obj, /)", pickler_persistent_id>(
        "Gives None. An override may give an ID to save in the object's place."),
};

constexpr PropertyDef properties[] = {
    property<MemoProxy<Pickler>::of, set_memo>("memo"),
    property<get_dispatch_table, set_dispatch_table>("dispatch_table"),
    property<get_flag<&SaveOptions::is_binary>, set_flag<&SaveOptions::is_binary>>("bin"),
    property<get_flag<&SaveOptions::skips_memo>, set_flag<&SaveOptions::skips_memo>>("fast"),
};

constinit const TypeSpec Pickler::spec{
    .name = "_pickle.Pickler",
    .doc =
        "Pickler(file, protocol=None, fix_imports=True, buffer_callback=None)\n--\n\nWrites pickles to a binary file.",
    .layout = &layout_of<Pickler>,
    .flags = Subclassable,
    .methods = methods,
    .properties = properties,
};

Result<Ref<Bytes>> dumps(Thread& thread, Value object, std::optional<Index> protocol, bool fix_imports,
                         Value buffer_callback) {
    return Saver{thread, TRY(read_options(thread, {}, protocol, fix_imports, buffer_callback)), SavedObjects{thread}}
        .dump(object);
}

Result<void> dump(Thread& thread, Value object, Value file, std::optional<Index> protocol, bool fix_imports,
                  Value buffer_callback) {
    SaveOptions options = TRY(read_options(thread, file, protocol, fix_imports, buffer_callback));
    TRY(Saver{thread, std::move(options), SavedObjects{thread}}.dump(object));
    return {};
}

constexpr MethodDef functions[] = {
    method<"dump(obj, file, protocol=None, *, fix_imports=True, buffer_callback=None)", dump>(
        "Writes an object's pickle to a binary file."),
    method<"dumps(obj, protocol=None, *, fix_imports=True, buffer_callback=None)", dumps>(
        "Gives an object's pickle as bytes."),
};

}  // namespace

Result<void> add_pickler(Thread& thread, Module& module) {
    TRY(add_functions(thread, module, functions));
    return module.add_type(thread, thread.type<Pickler>());
}

}  // namespace pycore::pickle
