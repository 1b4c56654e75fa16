#pragma once

#include "pycore/attributes.h"
#include "pycore/call.h"

namespace pycore {

// The state for a native type's __reduce__: what __getstate__() gives, or in a dialect whose objects may lack that
// method, __dict__ or None.
inline Result<Owned> state_to_pickle(Thread& thread, Value object) {
    if (Owned method = TRY(find_attr(thread, object, thread.name<"__getstate__">())))
        return call(thread, method);
    return Owned{TRY(find_attr(thread, object, thread.name<"__dict__">())).or_none()};
}

}  // namespace pycore
