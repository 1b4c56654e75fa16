#include "objects/shape.h"

#include <algorithm>

#include "objects/type_details.h"
#include "pycore/classes.h"
#include "pycore/dict.h"

namespace pycore {
namespace {

// Objects that serve as tables, with names of their own, go to dicts before their shapes can pile up.
constexpr size_t most_shapes_per_type = 1024;
constexpr size_t most_transitions = 32;
// One outsized instance must not make all later ones large.
constexpr size_t most_learned_attributes = 40;

constexpr size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

Shape& add_shape(Type& type) {
    Shape& shape = *type.details->shapes.emplace_back(std::make_unique<Shape>());
    shape.type = &type;
    return shape;
}

Shape& add_relative(const Shape& model) {
    Shape& shape = add_shape(*model.type);
    shape.new_header = model.new_header;
    shape.instance_size = model.instance_size;
    shape.fields_offset = model.fields_offset;
    shape.attributes_offset = model.attributes_offset;
    shape.field_count = model.field_count;
    shape.attribute_capacity = model.attribute_capacity;
    shape.size_class = model.size_class;
    shape.storage = model.storage;
    shape.owns_type = model.owns_type;
    return shape;
}

// Types and modules have a member for their dict.
bool has_attribute_fields(const Type& type) {
    return type.has(HasDict) && type.instance_kind != Kind::Type && type.instance_kind != Kind::Module;
}

bool has_inline_attributes(const Type& type) {
    return has_attribute_fields(type) && type.has(IsClass) && !type.layout->variable_size;
}

size_t fields_start(const Type& type) {
    return type.layout->variable_size ? 0 : round_up(type.layout->size, sizeof(Owned));
}

uint8_t choose_size_class(const Shape& shape) {
    const Type& type = *shape.type;
    bool traced = type.layout->trace || shape.field_count != 0 || shape.owns_type;
    // Objects from malloc are listed as they were made, which is the order in which CPython finalizes a cycle.
    bool keeps_order = type.has(IsClass) && type.slots.finalize;
    bool has_no_block = type.layout->variable_size || keeps_order;
    return static_cast<uint8_t>(Heap::size_class(has_no_block ? 0 : shape.instance_size, traced));
}

Shape& add_family(Type& type, size_t capacity) {
    Shape& shape = add_shape(type);
    size_t members = type.details->member_count;
    shape.fields_offset = static_cast<uint32_t>(fields_start(type));
    shape.attributes_offset = static_cast<uint32_t>(shape.fields_offset + members * sizeof(Owned));
    shape.attribute_capacity = static_cast<uint16_t>(capacity);
    shape.field_count = static_cast<uint16_t>(members + capacity);
    shape.instance_size =
        static_cast<uint32_t>(round_up(type.layout->size, sizeof(Owned)) + shape.field_count * sizeof(Owned));
    shape.owns_type = type.has(IsClass);
    if (type.instance_kind == Kind::Module) {
        shape.storage = AttributeStorage::Dict;
        shape.attributes_offset = sizeof(Object);
    } else if (has_attribute_fields(type)) {
        shape.storage = has_inline_attributes(type) ? AttributeStorage::Inline : AttributeStorage::Dict;
    }

    shape.size_class = choose_size_class(shape);

    bool is_core_type = !type.has(IsClass) && (!type.base || type.base->instance_kind != type.instance_kind);
    Kind exact_kind = is_core_type ? type.instance_kind : Kind::Native;
    shape.new_header = {1, type.instance_kind, exact_kind, 0, 0, &shape};
    type.details->families.push_back({.root = &shape});
    return shape;
}

ShapeFamily* find_family(Type& type, size_t capacity) {
    auto& families = type.details->families;
    auto found =
        std::ranges::find(families, capacity, [](ShapeFamily family) { return family.root->attribute_capacity; });
    return found == families.end() ? nullptr : &*found;
}

Shape& exact_root(Type& type, size_t capacity) {
    ShapeFamily* family = find_family(type, capacity);
    return family ? *family->root : add_family(type, capacity);
}

}  // namespace

Shape& root_shape(Type& type, size_t capacity) {
    if (!has_inline_attributes(type))
        return exact_root(type, has_attribute_fields(type));
    size_t start = fields_start(type) + type.details->member_count * sizeof(Owned);
    size_t wanted = std::clamp<size_t>(capacity, 1, most_inline_attributes);
    return exact_root(type, (round_up(start + wanted * sizeof(Owned), Heap::granule) - start) / sizeof(Owned));
}

void settle_instance_shape(Type& type, size_t capacity) {
    type.instance_shape = &root_shape(type, capacity);
    type.instance_shape->size_class = choose_size_class(*type.instance_shape);
    withdraw_versions(type);
}

Shape& matching_root(Type& type, const Shape& shape) { return exact_root(type, shape.attribute_capacity); }

Shape& dict_shape(Shape& shape) {
    if (shape.storage == AttributeStorage::Dict)
        return shape;
    ShapeFamily& family = *find_family(*shape.type, shape.attribute_capacity);
    if (!family.with_dict) {
        family.with_dict = &add_relative(shape);
        family.with_dict->storage = AttributeStorage::Dict;
    }
    return *family.with_dict;
}

void expect_attributes(Type& type, size_t count) {
    const Shape& current = *type.instance_shape;
    if (current.storage != AttributeStorage::Inline || count <= current.attribute_capacity)
        return;
    if (count >
        std::max(most_learned_attributes, std::min<size_t>(current.attribute_capacity + 8, most_inline_attributes)))
        return;
    type.details->has_outgrown_shape = true;
    type.instance_shape = &root_shape(type, count);
    withdraw_versions(type);  // Caches of calls to the class hold its instance shape.
}

int Shape::find(const Str& name) const {
    for (const Shape* shape = this; shape->parent; shape = shape->parent) {
        if (shape->last_name.get() == &name)
            return shape->attribute_count - 1;
    }
    return -1;
}

Shape* Shape::with(Str& name) {
    for (Shape* child : children) {
        if (child->last_name.get() == &name)
            return child;
    }
    if (storage != AttributeStorage::Inline || attribute_count == attribute_capacity ||
        children.size() == most_transitions || type->details->shapes.size() >= most_shapes_per_type)
        return nullptr;
    Shape& child = add_relative(*this);
    child.attribute_count = attribute_count + 1;
    child.parent = this;
    child.last_name = name;
    return children.emplace_back(&child);
}

std::vector<Str*> attribute_names(const Shape& shape) {
    std::vector<Str*> names(shape.attribute_count);
    for (const Shape* step = &shape; step->parent; step = step->parent)
        names[step->attribute_count - 1] = step->last_name.get();
    return names;
}

Owned* fields_of(Object& object) {
    const Shape& shape = *object.shape;
    if (shape.fields_offset != 0) [[likely]]
        return &field_at(object, shape.fields_offset);
    return &field_at(object, round_up(shape.type->layout->variable_size(object), sizeof(Owned)));
}

Owned* attributes_of(Object& object) {
    const Shape& shape = *object.shape;
    if (shape.fields_offset != 0) [[likely]]
        return &field_at(object, shape.attributes_offset);
    return fields_of(object) + shape.attributes_offset / sizeof(Owned);
}

Result<Ref<Dict>> copy_attributes(Thread& thread, Value object) {
    const Shape& shape = shape_of(thread, object);
    if (shape.storage == AttributeStorage::Dict && *attributes_of(object.object()))
        return Ref<Dict> { attributes_of(object.object())->as<Dict>() } -> copy(thread);
    Ref<Dict> dict = TRY(Dict::with_capacity(thread, shape.attribute_count));
    const Str* names[most_inline_attributes + Heap::granule / sizeof(Owned)];
    for (const Shape* step = &shape; step->parent; step = step->parent)
        names[step->attribute_count - 1] = step->last_name.get();
    for (size_t position = 0; position < shape.attribute_count; ++position)
        TRY(dict->add_absent(thread, *names[position], names[position]->hash(),
                             attributes_of(object.object())[position]));
    return dict;
}

Result<Dict*> spill_attributes(Thread& thread, Object& object) {
    Shape& shape = *object.shape;
    Owned* attributes = attributes_of(object);
    if (shape.storage == AttributeStorage::Dict && *attributes)
        return &attributes->as<Dict>();
    Ref<Dict> dict = TRY(copy_attributes(thread, object));
    std::fill_n(attributes, shape.attribute_count, Owned{});
    *attributes = dict;
    object.shape = &dict_shape(shape);
    return dict.get();
}

size_t member_count(const Type& type) { return type.details->member_count; }

}  // namespace pycore
