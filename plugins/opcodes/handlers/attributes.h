// The commonest forms of attribute access.
#pragma once

#include "attribute_cache.h"
#include "control.h"

namespace pycore::handlers {

template <auto Plan, Access Wanted>
bool plans(Thread& thread, Value object, Name name, AttrCache& cache) {
    return Plan(thread, object, name, cache) == Wanted;
}
template <Access Wanted>
bool plans_write(Thread& thread, Value, Value object, Name name, AttrCache& cache) {
    return plan_write(thread, object, name, cache) == Wanted;
}
template <auto Prepare>
bool for_method(Thread& thread, Value object, Name name, Out, Out, AttrCache& cache) {
    return Prepare(thread, object, name, cache);
}

PYCORE_INLINE Step read_field(Value object, const AttrCache& cache) {
    Value value = cache.field_of(object);
    if (value.is_object())
        return value.object();
    return value ? Step::immediate(value) : Step::miss();
}

PYCORE_INLINE Step load_field(Value object, Name, AttrCache& cache) {
    return cache.covers(object) ? read_field(object, cache) : Step::miss();
}
inline constexpr auto field_form = form<load_field, plans<plan_read, Access::Field>>("LOAD_ATTR_FIELD");

PYCORE_INLINE Step load_from_module(Value module, Name, AttrCache& cache) {
    if (!module.is_exact<Module>() || module.as<Module>().globals().keys_version != cache.version) [[unlikely]]
        return Step::miss();
    return *cache.global;
}
inline bool plans_module(Thread& thread, Value module, Name name, AttrCache& cache) {
    return plan_module_read(thread, module, name, cache);
}
inline constexpr auto module_attr_form = form<load_from_module, plans_module>("LOAD_ATTR_MODULE");

// The outputs are dead temporaries, or the object's own register, which take() has cleared.
PYCORE_INLINE Effect give_method(Out callee, Out self, Owned function, Owned receiver) {
    new (&callee.place) Owned{std::move(function)};
    new (&self.place) Owned{std::move(receiver)};
    return {};
}

PYCORE_INLINE Effect load_cached_method(Movable object, Name, Out callee, Out self, AttrCache& cache) {
    if (!cache.covers(object)) [[unlikely]]
        return Effect::miss();
    return give_method(callee, self, cache.value().object(), object.take());
}
inline constexpr auto method_form =
    form<load_cached_method, for_method<plans<plan_read, Access::Method>>>("LOAD_METHOD_CACHED");

PYCORE_INLINE Effect store_field(Thread&, Movable value, Value object, Name, AttrCache& cache) {
    if (!cache.covers(object)) [[unlikely]]
        return Effect::miss();
    cache.field_of(object) = value.take();
    return {};
}
inline constexpr auto store_field_form = form<store_field, plans_write<Access::Field>>("STORE_ATTR_FIELD");

PYCORE_INLINE Effect store_new_field(Movable value, Value object, Name, AttrCache& cache) {
    if (!cache.covers(object)) [[unlikely]]
        return Effect::miss();
    new (&cache.field_of(object)) Owned{value.take()};
    object.object().shape = cache.next_shape;
    return {};
}
inline constexpr auto new_field_form = form<store_new_field, plans_write<Access::NewField>>("STORE_ATTR_NEW_FIELD");

}  // namespace pycore::handlers
