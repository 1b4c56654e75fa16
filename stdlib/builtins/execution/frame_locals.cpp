// What f_locals gives for a function: a mapping that reads and writes the frame's variables in place.
// Keys that are not the code's own names go to a dict beside them.
#include "execution.h"

namespace pycore::builtins {
namespace {

struct FrameLocals : Object {
    static const TypeSpec spec;
    explicit FrameLocals(FrameObject& viewed) : object{viewed} {}
    void trace(Tracer& tracer) { tracer(object); }

    // Never keep it across Python code: a frame moves when it ends.
    Frame& frame() const { return *object->frame; }

    Ref<FrameObject> object;
};

constexpr Index no_slot = -1;

// A comprehension's variable shadows any other of its name while it is bound, but cannot be written.
Result<Index> find_slot(Thread& thread, FrameLocals& self, Value key, bool to_write) {
    Hash key_hash = TRY(hash(thread, key));
    Ref<Code> code = *self.frame().code;
    Index found = no_slot;
    for (Index slot = 0; slot < code->local_names->length(); ++slot) {
        const Str& name = (*code->local_names)[slot].as<Str>();
        if (name.hash() != key_hash || !TRY(same_or_equal(thread, name, key)))
            continue;
        bool is_hidden = (code->local_kind(slot) & HiddenLocal) != 0;
        bool is_bound = !self.frame().local(slot).is_empty();
        if (is_hidden && is_bound && (!to_write || code->has(Optimized)))
            return slot;
        if (!is_hidden && (to_write || is_bound))
            found = slot;
    }
    return found;
}

Result<Owned> find_value(Thread& thread, FrameLocals& self, Value key) {
    if (Index slot = TRY(find_slot(thread, self, key, false)); slot != no_slot)
        return self.frame().local(slot);
    Ref<Dict> extra = self.object->extra_locals;
    return extra ? extra->get(thread, key) : Value{};
}

Result<Owned> locals_get_item(Thread& thread, Value self, Value key) {
    Owned value = TRY(find_value(thread, self.as<FrameLocals>(), key));
    if (!value)
        return thread.raise(Exc::KeyError, "local variable '{}' is not defined", Repr{key});
    return value;
}

Result<void> locals_set_item(Thread& thread, Value proxy, Value key, Value value) {
    auto& self = proxy.as<FrameLocals>();
    if (!value)
        return thread.raise(Exc::TypeError, "cannot remove variables from FrameLocalsProxy");
    if (Index slot = TRY(find_slot(thread, self, key, true)); slot != no_slot)
        return self.frame().set_local(thread, slot, value);
    if (!self.object->extra_locals)
        self.object->extra_locals = make<Dict>(thread);
    return Ref { self.object->extra_locals } -> set(thread, key, value);
}

Result<Ref<Dict>> snapshot(Thread& thread, FrameLocals& self) {
    Owned names = TRY(frame_locals(thread, self.frame()));
    // Outside a function, only the variables of a running comprehension are the proxy's.
    bool is_namespace = !self.frame().code->has(Optimized) && names == self.frame().names();
    return is_namespace ? make<Dict>(thread) : std::move(names).cast<Dict>();
}

template <FixedString View>
Result<Ref<List>> listed(Thread& thread, FrameLocals& self) {
    return List::from_iterable(thread, TRY(call_method(thread, TRY(snapshot(thread, self)), thread.name<View>())));
}

Result<Owned> reversed_keys(Thread& thread, FrameLocals& self) {
    Ref<List> keys = TRY(listed<"keys">(thread, self));
    TRY(call_method(thread, keys, "reverse"));
    return keys;
}

Result<Owned> get(Thread& thread, FrameLocals& self, Value key, Value fallback) {
    Owned value = TRY(find_value(thread, self, key));
    return value ? std::move(value) : Owned{fallback};
}

Result<Owned> set_default(Thread& thread, FrameLocals& self, Value key, Value fallback) {
    if (Owned value = TRY(find_value(thread, self, key)))
        return value;
    TRY(locals_set_item(thread, self, key, fallback));
    return fallback;
}

bool is_mergeable(Value value) { return value.is<Dict>() || value.is<FrameLocals>(); }

Result<void> update(Thread& thread, FrameLocals& self, Value other) {
    if (!is_mergeable(other))
        return thread.raise(Exc::TypeError, "update() argument must be dict or another FrameLocalsProxy");
    Ref<Dict> items = make<Dict>(thread);
    TRY(items->merge(thread, other));
    for (size_t at = 0; const DictEntry* entry = items->next(at);)
        TRY(locals_set_item(thread, self, entry->key, entry->value));
    return {};
}

Result<Owned> locals_or(Thread& thread, Value left, Value right) {
    if (!is_mergeable(left) || !is_mergeable(right))
        return NotImplemented;
    Ref<Dict> both = make<Dict>(thread);
    TRY(both->merge(thread, left));
    TRY(both->merge(thread, right));
    return both;
}

Result<Owned> locals_or_in_place(Thread& thread, Value self, Value other) {
    if (!is_mergeable(other))
        return NotImplemented;
    TRY(update(thread, self.as<FrameLocals>(), other));
    return self;
}

Result<Owned> locals_compare(Thread& thread, Value proxy, Value other, CompareOp op) {
    auto& self = proxy.as<FrameLocals>();
    if (other.is<Dict>())
        return compare(thread, op, TRY(snapshot(thread, self)), other);
    if (!other.is<FrameLocals>() || (op != CompareOp::Equal && op != CompareOp::NotEqual))
        return NotImplemented;
    return Value::boolean(holds(op, self.object.get(), other.as<FrameLocals>().object.get()));
}

Result<Ref<Str>> locals_repr(Thread& thread, Value self) {
    ReprGuard guard{thread, self};
    if (guard.is_nested())
        return Str::from(thread, "{...}");
    return repr(thread, TRY(snapshot(thread, self.as<FrameLocals>())));
}

Result<Owned> locals_new(Thread& thread, Type&, Value frame) {
    if (!frame.is<FrameObject>())
        return thread.raise(Exc::TypeError, "expect frame, not {}", TypeName{frame});
    return make_frame_locals_proxy(thread, frame.as<FrameObject>());
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, frame, /)", locals_new>("Makes a view of a frame's variables."),
    method<"__reversed__(self, /)", reversed_keys>("Lists the names, last first."),
    method<"copy(self, /)", snapshot>("Gives a dict of the variables as they now are."),
    method<"get(self, key, default=None, /)", get>("Gives a variable's value, or the default."),
    method<"items(self, /)", listed<"items">>("Lists the pairs of name and value."),
    method<"keys(self, /)", listed<"keys">>("Lists the names."),
    method<"setdefault(self, key, default=None, /)", set_default>("Sets a variable if it is unbound, and gives it."),
    method<"update(self, other, /)", update>("Sets variables from a dict, or from another frame's."),
    method<"values(self, /)", listed<"values">>("Lists the values."),
};

void locals_slots(Slots& slots) {
    slots.repr = locals_repr;
    slots.compare = locals_compare;
    slots.get_item = locals_get_item;
    slots.set_item = locals_set_item;
    slots.set_both(BinaryOp::Or, locals_or);
    slots.in_place[BinaryOp::Or] = locals_or_in_place;
    slots.length = [](Thread& thread, Value self) -> Result<Index> {
        return TRY(snapshot(thread, self.as<FrameLocals>()))->length();
    };
    slots.contains = [](Thread& thread, Value self, Value key) -> Result<bool> {
        return !TRY(find_value(thread, self.as<FrameLocals>(), key)).is_empty();
    };
    slots.iter = [](Thread& thread, Value self) -> Result<Owned> {
        return get_iterator(thread, TRY(listed<"keys">(thread, self.as<FrameLocals>())));
    };
}

constinit const TypeSpec FrameLocals::spec{.name = "FrameLocalsProxy",
                                           .layout = &layout_of<FrameLocals>,
                                           .flags = MatchesAsMapping | IsMapping,
                                           .methods = methods,
                                           .slots = locals_slots};

}  // namespace

Result<Owned> make_frame_locals_proxy(Thread& thread, FrameObject& frame) { return make<FrameLocals>(thread, frame); }

}  // namespace pycore::builtins
