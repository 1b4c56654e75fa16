// types.MappingProxyType: a read-only view of a mapping.
#include "pycore/bind.h"
#include "pycore/call.h"
#include "pycore/class_namespace.h"
#include "pycore/dict.h"

namespace pycore {
namespace {

struct MappingProxy : Object {
    static const TypeSpec spec;
    explicit MappingProxy(Owned viewed) : mapping{std::move(viewed)} {}
    void trace(Tracer& tracer) { tracer(mapping); }
    Owned mapping;
};

// Proxies can be nested to any depth, so each step checks the stack.
Result<Value> viewed(Thread& thread, Value value) {
    TRY(thread.check_stack());
    return value.is<MappingProxy>() ? value.as<MappingProxy>().mapping.get() : value;
}

// As an operand, which the other one's reflected method may receive.
Result<Owned> shown(Thread& thread, Value value) { return safe_to_expose(thread, TRY(viewed(thread, value))); }

Result<Owned> proxy_new(Thread& thread, Type&, Value mapping) {
    if (!type_of(thread, mapping).slots.get_item || mapping.is<List>() || mapping.is<Tuple>())
        return thread.raise(Exc::TypeError, "mappingproxy() argument must be a mapping, not {}", TypeName{mapping});
    return make_mapping_proxy(thread, mapping);
}

Result<Owned> proxy_get(Thread& thread, Value self, Value key, Value fallback) {
    return call_method(thread, TRY(viewed(thread, self)), thread.name<"get">(), key, fallback);
}

template <FixedString Name>
Result<Owned> forward(Thread& thread, Value self) {
    return call_method(thread, TRY(viewed(thread, self)), thread.name<Name>());
}

constexpr MethodDef proxy_methods[] = {
    method<"__new__(cls, mapping)", proxy_new>("Makes a read-only view of a mapping."),
    method<"get(self, key, default=None, /)", proxy_get>("Gives the value for a key, or the default if it is absent."),
    method<"keys(self, /)", forward<"keys">>("Gives a view of the keys."),
    method<"values(self, /)", forward<"values">>("Gives a view of the values."),
    method<"items(self, /)", forward<"items">>("Gives a view of the pairs of key and value."),
    method<"copy(self, /)", forward<"copy">>("Gives a shallow copy of the mapping behind the view."),
    method<"__reversed__(self, /)", forward<"__reversed__">>("Iterates over the keys from last to first."),
    generic_class_getitem,
};

void proxy_slots(Slots& slots) {
    slots.repr = [](Thread& thread, Value self) -> Result<Ref<Str>> {
        return format_str(thread, "mappingproxy({})", Repr{TRY(viewed(thread, self))});
    };
    slots.str = [](Thread& thread, Value self) -> Result<Ref<Str>> {
        return to_str(thread, TRY(viewed(thread, self)));
    };
    slots.hash = [](Thread& thread, Value self) -> Result<Hash> { return hash(thread, TRY(viewed(thread, self))); };
    slots.compare = [](Thread& thread, Value self, Value other, CompareOp op) -> Result<Owned> {
        return compare(thread, op, TRY(shown(thread, self)), other);
    };
    slots.length = [](Thread& thread, Value self) -> Result<Index> {
        return length(thread, TRY(viewed(thread, self)));
    };
    slots.get_item = [](Thread& thread, Value self, Value key) -> Result<Owned> {
        return get_item(thread, TRY(viewed(thread, self)), key);
    };
    slots.contains = [](Thread& thread, Value self, Value key) -> Result<bool> {
        return contains(thread, TRY(viewed(thread, self)), key);
    };
    slots.iter = [](Thread& thread, Value self) -> Result<Owned> {
        return get_iterator(thread, TRY(viewed(thread, self)));
    };
    slots.set_both(BinaryOp::Or, [](Thread& thread, Value left, Value right) -> Result<Owned> {
        return binary(thread, BinaryOp::Or, TRY(shown(thread, left)), TRY(shown(thread, right)));
    });
    slots.in_place[BinaryOp::Or] = [](Thread& thread, Value self, Value) -> Result<Owned> {
        return thread.raise(Exc::TypeError, "'|=' is not supported by {}; use '|' instead", TypeName{self});
    };
}

constinit const TypeSpec MappingProxy::spec{
    .name = "mappingproxy",
    .doc = "A read-only view of a mapping.",
    .layout = &layout_of<MappingProxy>,
    .flags = MatchesAsMapping | IsMapping,
    .methods = proxy_methods,
    .slots = proxy_slots,
};

}  // namespace

Result<Owned> make_mapping_proxy(Thread& thread, Value mapping) { return make<MappingProxy>(thread, mapping); }

}  // namespace pycore
