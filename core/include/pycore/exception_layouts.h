// The layouts of the exceptions whose attributes the core reads or sets. An empty member reads as None.
#pragma once

#include "pycore/exception.h"

namespace pycore {

struct StopIterationObject : Exception {
    void trace(Tracer& tracer) {
        Exception::trace(tracer);
        tracer(value);
    }
    Owned value;
};

struct NameErrorObject : Exception {
    void trace(Tracer& tracer) {
        Exception::trace(tracer);
        tracer(name);
    }
    Owned name;
};

struct AttributeErrorObject : Exception {
    void trace(Tracer& tracer) {
        Exception::trace(tracer);
        tracer(name, object);
    }
    Owned name;
    Owned object;
};

// Calls an exception class, and checks that it gave an exception.
Result<Ref<Exception>> make_exception(Thread& thread, Type& type, Values arguments = {});
// Gives a pending AttributeError its `name` and `obj`, unless it has them.
Raised note_missing_attribute(Thread& thread, Value object, Str& name);

}  // namespace pycore
