// Named tuples, such as os.stat_result, that a module describes with a constant.
#pragma once

#include "pycore/bind.h"

namespace pycore {

struct RecordSpec {
    const char* name;
    const char* doc;
    std::span<const char* const> fields;
    size_t hidden = 0;  // The last fields may be attributes only.
};

// The type is made on first use.
template <const RecordSpec& Spec>
Result<Type*> record_type(Thread& thread) {
    struct Made {
        Ref<Type> type;
    };
    Ref<Type>& type = thread.state<Made>().type;
    if (!type)
        type = TRY(make_record_type(thread, Spec.name, Spec.doc, Spec.fields, Spec.fields.size() - Spec.hidden));
    return type.get();
}

// From anything that to_python() takes.
template <const RecordSpec& Spec, class... Items>
Result<Owned> record(Thread& thread, Items&&... items) {
    const Owned fields[] = {to_python(thread, static_cast<Items&&>(items))...};
    return make_record(thread, *TRY(record_type<Spec>(thread)), borrow(fields, sizeof...(Items)));
}

// The descriptor of a namedtuple's field, which a tier reads in line.
struct ItemGetterLayout : Object {
    explicit ItemGetterLayout(Index index) : position{index} {}
    Index position;
};

}  // namespace pycore
