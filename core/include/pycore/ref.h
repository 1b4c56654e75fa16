// Owning references. Making one from a Value or a T& takes a new count; adopt() takes over an existing one.
// Assignment releases the old value last, since its finalizer may read the place that held it.
#pragma once

#include <type_traits>
#include <utility>

#include "pycore/value.h"

namespace pycore {

// Finalizes and frees an object whose count reached zero. Never recurses without bound, and keeps a pending exception.
void destroy(Object& object);

PYCORE_INLINE void retain(Object& object, uint32_t count = 1) { object.refcount += count; }
PYCORE_INLINE void release(Object& object) {
    if (--object.refcount == 0)
        destroy(object);
}
PYCORE_INLINE void retain(Value value) {
    if (value.is_object())
        retain(value.object());
}
PYCORE_INLINE void release(Value value) {
    if (value.is_object())
        release(value.object());
}

// Owns a T, or is null.
template <class T>
class [[clang::trivial_abi]] Ref {
public:
    Ref() = default;
    Ref(std::nullptr_t) {}
    Ref(const T& object) : object_{const_cast<T*>(&object)} { retain(header()); }
    Ref(const Ref& other) : object_{other.object_} {
        if (object_)
            retain(header());
    }
    Ref(Ref&& other) noexcept : object_{other.leak()} {}
    ~Ref() {
        if (object_)
            release(header());
    }
    Ref& operator=(Ref other) noexcept {
        T* previous = object_;
        object_ = other.object_;
        other.object_ = previous;
        return *this;
    }

    static Ref adopt(T* object) {
        Ref adopted;
        adopted.object_ = object;
        return adopted;
    }
    T* leak() {
        T* object = object_;
        object_ = nullptr;
        return object;
    }

    T* get() const { return object_; }
    T& operator*() const { return *object_; }
    T* operator->() const { return object_; }
    explicit operator bool() const { return object_ != nullptr; }
    operator Value() const { return object_ ? Value{header()} : Value{}; }
    Value or_none() const { return object_ ? Value{header()} : None; }

private:
    // Layouts have no virtual functions and one base, so this holds even where T is only declared.
    Object& header() const { return *reinterpret_cast<Object*>(object_); }

    T* object_ = nullptr;
};

// Owns any value, or is empty. It is a Value too, so it can be passed wherever one is borrowed.
template <>
class [[clang::trivial_abi]] Ref<Value> : public Value {
public:
    Ref() = default;
    PYCORE_INLINE Ref(Value value) : Value{value} { retain(value); }
    Ref(const Object& object) : Value{object} { retain(this->object()); }
    PYCORE_INLINE Ref(const Ref& other) : Ref{other.get()} {}
    PYCORE_INLINE Ref(Ref&& other) noexcept : Value{other.leak()} {}
    template <class T>
    Ref(const Ref<T>& other) : Ref{other.operator Value()} {}
    template <class T>
    Ref(Ref<T>&& other) : Value{other.operator Value()} {
        other.leak();
    }
    PYCORE_INLINE ~Ref() { release(get()); }
    PYCORE_INLINE Ref& operator=(Ref other) noexcept {
        Value previous = get();
        Value::operator=(other.get());
        other.Value::operator=(previous);
        return *this;
    }

    PYCORE_INLINE static Ref adopt(Value value) {
        Ref adopted;
        adopted.Value::operator=(value);
        return adopted;
    }
    PYCORE_INLINE Value leak() {
        Value value = get();
        Value::operator=(Value{});
        return value;
    }

    PYCORE_INLINE Value get() const { return from_bits(bits()); }
    Value or_none() const { return is_empty() ? None : get(); }
    // Narrows without a check.
    template <class T>
    Ref<T> cast() && {
        return Ref<T>::adopt(&leak().template as<T>());
    }
};

using Owned = Ref<Value>;

inline Values borrow(const Owned* values, size_t count) { return {static_cast<const Value*>(values), count}; }

// Passed to a layout's trace(), which applies it to each reference that the object owns.
// To break a cycle the collector traces with `clearing` set, which takes the references away.
struct Tracer {
    void (*visit)(Tracer&, Object&);
    bool clearing = false;

    void operator()(Owned& field) {
        if (field.is_object())
            visit(*this, clearing ? field.leak().object() : field.object());
    }
    template <class T>
    void operator()(Ref<T>& field) {
        if (field)
            visit(*this, *reinterpret_cast<Object*>(clearing ? field.leak() : field.get()));
    }
    template <class... Fields>
        requires(sizeof...(Fields) > 1)
    void operator()(Fields&... fields) {
        ((*this)(fields), ...);
    }
};

}  // namespace pycore
