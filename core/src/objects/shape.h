#pragma once

#include "pycore/type.h"

namespace pycore {

inline constexpr size_t most_inline_attributes = 120;

// The shape of a new instance that has room for at least this many attributes. The type's layout must be settled.
Shape& root_shape(Type& type, size_t capacity);
// Chooses the shape of a class's new instances, once its slots are known.
void settle_instance_shape(Type& type, size_t capacity);
// The shape that an object moves to when its attributes move to a dict.
Shape& dict_shape(Shape& shape);
// The shape of another type, with no attributes, whose instances have the same fields.
Shape& matching_root(Type& type, const Shape& shape);
// Says that an instance has come to hold this many attributes, so that later ones can have room for them.
void expect_attributes(Type& type, size_t count);
// The names of the inline attributes, in order.
std::vector<Str*> attribute_names(const Shape& shape);

// The inline attributes, or the place of the dict.
Owned* attributes_of(Object& object);
// Moves the inline attributes to a dict, if that is still to do, and gives it.
Result<Dict*> spill_attributes(Thread& thread, Object& object);

}  // namespace pycore
