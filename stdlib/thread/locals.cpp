// threading.local. Each access first makes the calling thread's dict the object's __dict__.
#include <unordered_set>

#include "parts.h"
#include "pycore/classes.h"

namespace pycore::threads {
namespace {

struct Local;

struct LocalTable {
    std::unordered_set<Local*> locals;
    std::unordered_set<const Thread*> watched_threads;
};

struct Local : Object {
    static const TypeSpec spec;
    ~Local() { Thread::current().state<LocalTable>().locals.erase(this); }
    void trace(Tracer& tracer) { tracer(dicts, arguments, keywords); }

    Ref<Dict> dicts;  // By key_of() the thread.
    Ref<Tuple> arguments;
    Ref<Dict> keywords;
    const Thread* last_user = nullptr;
};

Value key_of(const Thread& thread) { return Value::small_int(reinterpret_cast<intptr_t>(&thread)); }

// Lives as long as a thread, and then takes that thread's dict out of every local.
struct ThreadWatch : Object {
    static const TypeSpec spec;
    explicit ThreadWatch(const Thread& thread) : watched{&thread} {}

    ~ThreadWatch() {
        Thread& thread = Thread::current();
        auto& table = thread.state<LocalTable>();
        table.watched_threads.erase(watched);
        std::vector<Ref<Local>> locals;
        for (Local* local : table.locals) {
            if (local->refcount > 0 && local->dicts)
                locals.emplace_back(*local);
        }
        for (const Ref<Local>& local : locals) {
            if (forget(thread, *local).failed())
                report_unraisable(thread, local);
        }
    }

    Result<void> forget(Thread& thread, Local& local) const {
        Owned dict = TRY(local.dicts->pop(thread, key_of(*watched)));
        if (local.last_user != watched)
            return {};
        local.last_user = nullptr;
        return replace_instance_dict(thread, local, nullptr);
    }

    const Thread* watched;
};
constinit const TypeSpec ThreadWatch::spec{.name = "_thread._ThreadWatch", .layout = &layout_of<ThreadWatch>};

Result<void> use_dict(Thread& thread, Local& self, Dict& dict) {
    self.last_user = &thread;
    return replace_instance_dict(thread, self, &dict);
}

Result<void> add_dict(Thread& thread, Local& self) {
    if (thread.state<LocalTable>().watched_threads.insert(&thread).second)
        thread.details->kept.emplace_back(make<ThreadWatch>(thread, thread));
    Ref<Dict> dict = make<Dict>(thread);
    TRY(self.dicts->set(thread, key_of(thread), dict));
    return use_dict(thread, self, *dict);
}

Result<void> enter(Thread& thread, Local& self) {
    if (self.last_user == &thread || !self.dicts)
        return {};
    if (Value dict = TRY(self.dicts->get(thread, key_of(thread))))
        return use_dict(thread, self, dict.as<Dict>());
    TRY(add_dict(thread, self));
    Str& init = thread.name<"__init__">();
    if (inherits_from_object(thread, type_of(thread, self), init))
        return {};
    if (call_spread(thread, TRY(find_special(thread, self, init)), self.arguments->values(), self.keywords.get()).ok())
        return enter(thread, self);  // Another thread may have used the object meanwhile.
    Ref<Exception> failure = thread.take_exception();
    self.last_user = nullptr;
    TRY(self.dicts->pop(thread, key_of(thread)));
    return thread.restore(std::move(failure));
}

Result<Ref<Local>> local_new(Thread& thread, Type& type, Args args) {
    if ((args.count > 0 || args.names) && inherits_from_object(thread, type, thread.name<"__init__">()))
        return thread.raise(Exc::TypeError, "Initialization arguments are not supported");
    Ref<Local> self = make_as<Local>(thread, type);
    self->arguments = TRY(Tuple::from(thread, args.positional()));
    self->keywords = TRY(keywords_to_dict(thread, args));
    self->dicts = make<Dict>(thread);
    thread.state<LocalTable>().locals.insert(self.get());
    TRY(add_dict(thread, *self));
    return self;
}

Result<Owned> local_get_attr(Thread& thread, Value self, Str& name) {
    TRY(enter(thread, self.as<Local>()));
    return object_get_attr(thread, self, name);
}

Result<void> local_set_attr(Thread& thread, Value self, Str& name, Value value) {
    TRY(enter(thread, self.as<Local>()));
    if (name.equals("__dict__"))
        return thread.raise(Exc::AttributeError, "'{}' object attribute '__dict__' is read-only", TypeName{self});
    return object_set_attr(thread, self, name, value);
}

constexpr MethodDef local_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", local_new>("Keeps the arguments, for each thread's call of __init__."),
};
constinit const TypeSpec Local::spec{.name = "_thread._local",
                                     .doc = "An object whose attributes differ from thread to thread.",
                                     .layout = &layout_of<Local>,
                                     .flags = Subclassable | HasDict | WeaklyReferenceable,
                                     .methods = local_methods,
                                     .slots = [](Slots& slots) {
                                         slots.get_attr = local_get_attr;
                                         slots.set_attr = local_set_attr;
                                     }};

}  // namespace

Result<void> add_locals(Thread& thread, Module& module) { return module.add_type(thread, thread.type<Local>()); }

}  // namespace pycore::threads
