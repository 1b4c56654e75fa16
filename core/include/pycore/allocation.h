// Making objects. Those of a fixed size cannot fail: when memory runs out the heap draws on a reserve,
// and MemoryError is raised at the next safe point. Collection happens only at those points, never in here.
#pragma once

#include "pycore/type.h"

namespace pycore {

// These give an object with its header set and its fields empty, and the layout's members not yet constructed.
Object& allocate_slowly(Thread& thread, Shape& shape);
// `size` covers the header, members and items: what the layout's byte_size() will give.
Result<Object*> allocate_variable(Thread& thread, Shape& shape, size_t size);
// Resizes an untraced object that has one owner and no fields. It may move. On failure it is unchanged.
Result<Object*> resize_variable(Thread& thread, Object& object, size_t old_size, size_t new_size);

PYCORE_INLINE Object& allocate(Thread& thread, Shape& shape) {
    auto* object = static_cast<Object*>(thread.heap.try_allocate(shape.size_class));
    if (!object) [[unlikely]]
        return allocate_slowly(thread, shape);
    static_cast<ObjectHeader&>(*object) = shape.new_header;
    Owned* fields = &field_at(*object, shape.fields_offset);
#pragma clang loop unroll(disable) vectorize(disable)
    for (size_t position = shape.field_count; position-- > 0;)
        new (fields + position) Owned;
    if (shape.owns_type)
        retain(*shape.type);
    return *object;
}

template <class T, class... Arguments>
PYCORE_INLINE Ref<T> construct_in(Object& memory, Arguments&&... arguments) {
    if constexpr (sizeof...(Arguments) == 0)
        return Ref<T>::adopt(new (&memory) T);
    else
        return Ref<T>::adopt(new (&memory) T(static_cast<Arguments&&>(arguments)...));
}

// An instance of `type`, which is T's type or a subclass. The arguments go to T's constructor.
template <class T, class... Arguments>
Ref<T> make_as(Thread& thread, Type& type, Arguments&&... arguments) {
    return construct_in<T>(allocate(thread, *type.instance_shape), static_cast<Arguments&&>(arguments)...);
}

template <class T, class... Arguments>
PYCORE_INLINE Ref<T> make(Thread& thread, Arguments&&... arguments) {
    if constexpr (requires { T::spec; }) {
        return make_as<T>(thread, thread.type(T::spec), static_cast<Arguments&&>(arguments)...);
    } else {
        Shape& shape = *thread.builtins.shapes[static_cast<size_t>(T::builtin)];
        return construct_in<T>(allocate(thread, shape), static_cast<Arguments&&>(arguments)...);
    }
}

}  // namespace pycore
