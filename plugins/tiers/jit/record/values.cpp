// What is known of values, and values that are not in the interpreter's form: raw floats and virtual objects.
#include <algorithm>

#include "../runtime.h"
#include "state.h"

namespace pycore::jit {
namespace {

constexpr int float_rotation = 4;

// What Value::encode_float() adds before it rotates.
int64_t float_bias() {
    Value zero;
    Value::encode_float(0.0, zero);
    return static_cast<int64_t>(std::rotr(zero.bits(), float_rotation));
}

}  // namespace

State::Knowledge& State::knowledge(Id id) {
    if (id >= knowledge_.size())
        knowledge_.resize(lir_.size() + 64);
    return knowledge_[id];
}

Fact State::fact(Id id) {
    id = resolve(id);
    Op op = lir_[id].op;
    if (Fact known = knowledge(id).fact; known.tag != Tag::Unknown)
        return known;
    if (op == Op::Constant)
        return Fact::of(constant_value(id));
    return {op == Op::Tag ? Tag::Int : op == Op::Boolean ? Tag::Bool : has(op, Real) ? Tag::Float : Tag::Unknown};
}

Id State::learn(Id id, Fact fact) {
    knowledge(resolve(id)).fact = fact;
    return id;
}

void State::forget_shape(const Shape& shape) {
    auto forget = [&](Fact& fact) { fact.shape = unit_.shapes[fact.shape] == &shape ? 0 : fact.shape; };
    for (size_t id = 0; id < std::min(knowledge_.size(), lir_.size()); ++id) {
        if (lir_[static_cast<Id>(id)].op != Op::Virtual)
            forget(knowledge_[id].fact);
    }
    for (Register& each : registers_)
        forget(each.fact);
    changed();
}

void State::anchor(Id item, Id container) {
    if (item > container)
        knowledge(item).anchor = container;
}

Id State::resolve(Id id) const {
    while (id < knowledge_.size() && knowledge_[id].replacement)
        id = knowledge_[id].replacement;
    return id;
}

void State::replace(Id id, Id replacement) {
    if (id == replacement)
        return;
    each_holder([&](Id& value, bool) { value = value == id ? replacement : value; });
    for (Held& held : dropped_)
        held.value = held.value == id ? replacement : held.value;
    knowledge(id).replacement = replacement;
    changed();
}

Id State::real(Id id) {
    id = resolve(id);
    if (lir_.is_float(id))
        return id;
    if (lir_.is_constant(id))
        return lir_.real(constant_value(id).as_small_float());
    if (Id known = knowledge(id).real)
        return known;
    Id rotated = lir_.with(Op::RotateLeft, id, 64 - float_rotation);
    return lir_.apply(Op::BitsToFloat, lir_.with(Op::Subtract, rotated, float_bias()));
}

Id State::word(Id id) {
    id = resolve(id);
    if (lir_[id].op == Op::Virtual) {
        check_boxes(id);
        return make(id);
    }
    if (!lir_.is_float(id))
        return id;
    if (Value encoded;
        lir_[id].op == Op::FloatConstant && Value::encode_float(std::bit_cast<double>(lir_[id].bits), encoded))
        return literal(encoded);
    Id biased = lir_.with(Op::Add, lir_.apply(Op::FloatToBits, id), float_bias());
    Id encoded = lir_.with(Op::RotateLeft, biased, float_rotation);
    if (!is_building_) {
        guard(Condition::NoBits, lir_.with(Op::Subtract, encoded, 2), 3, Reason::Range);
        guard(Condition::Equal, id, id, Reason::Range);
    }
    knowledge(encoded).real = id;
    return learn(encoded, {Tag::Float});
}

Id State::boxed(Id real) {
    Id arguments[] = {lir_.thread(), lir_.apply(Op::FloatToBits, real)};
    return lir_.append(call_of(runtime::float_from_bits), arguments);
}

void State::box(Id real) {
    hand_over(real, boxed(real));
    // The same sum may be done again, and by then this object may be gone.
    knowledge(real).replacement = 0;
}

void State::make_virtuals(bool keeps_words) {
    auto must_be_made = [&](const VirtualObject& each) {
        return !keeps_words || (each.kind != VirtualKind::Wide && each.kind != VirtualKind::Long) ||
               each.bit_count > 64;
    };
    for (auto next = virtuals_.begin(); (next = std::ranges::find_if(virtuals_, must_be_made)) != virtuals_.end();)
        word(next->id);
}

// The first holder gets the one count that a new object has.
void State::hand_over(Id id, Id made) {
    bool is_first = true;
    each_holder([&](Id& value, bool& is_owned) {
        if (value == id)
            is_owned = std::exchange(is_first, false);
    });
    replace(id, made);
    assert(!is_first);
}

Id State::add_virtual(VirtualObject object) {
    for (Held& field : object.fields)
        field.value = resolve(field.value);
    object.id = lir_.append({.op = Op::Virtual});
    if (object.shape) {
        Fact known = Fact::exactly(object.shape->new_header.exact_kind);
        known.shape = unit_.number_of(*object.shape);
        learn(object.id, known);
    } else if (object.kind == VirtualKind::Complex) {
        learn(object.id, Fact::exactly(Kind::Complex));
    }
    return virtuals_.emplace_back(std::move(object)).id;
}

VirtualObject* State::virtual_object(Id id) {
    auto found = std::ranges::find(virtuals_, id, &VirtualObject::id);
    return found == virtuals_.end() ? nullptr : &*found;
}

bool State::reaches(Id from, Id to) {
    VirtualObject* object = virtual_object(from);
    return from == to ||
           (object && std::ranges::any_of(object->fields, [&](Held field) { return reaches(field.value, to); }));
}

void State::check_boxes(Id id) {
    if (lir_.is_float(id))
        word(id);
    for (size_t position = 0; virtual_object(id) && position < virtual_object(id)->fields.size(); ++position)
        check_boxes(virtual_object(id)->fields[position].value);
}

Id State::allocate(Shape& shape, size_t tuple_items) {
    Id object = lir_.append(
        {.op = Op::Allocate, .offset = static_cast<int32_t>(tuple_items), .bits = reinterpret_cast<uint64_t>(&shape)});
    if (tuple_items != 0)
        lir_.initialize(member(object, &Tuple::size, Region::Fixed), lir_.constant(static_cast<int64_t>(tuple_items)));
    if (shape.owns_type)
        count(Op::Retain, literal(*shape.type));
    Fact known = Fact::exactly(shape.new_header.exact_kind);
    known.shape = unit_.number_of(shape);
    return learn(object, known);
}

// No exit may be taken while an object is half made, so check_boxes() comes first.
Id State::make(Id id) {
    bool was_building = std::exchange(is_building_, true);
    for (size_t position = 0; position < virtual_object(id)->fields.size(); ++position) {
        if (Id field = virtual_object(id)->fields[position].value; lir_[field].op == Op::Virtual)
            make(field);
    }
    VirtualObject object = std::move(*virtual_object(id));
    std::erase_if(virtuals_, [&](const VirtualObject& each) { return each.id == id; });
    Id made = 0;
    if (object.shape) {
        made = allocate(*object.shape, object.kind == VirtualKind::Tuple ? object.fields.size() : 0);
        int32_t offset = runtime::first_field_offset(object.kind);
        for (Held field : object.fields) {
            Region region = object.kind == VirtualKind::Instance ? Region::Member : Region::Fixed;
            lir_.initialize({made, std::exchange(offset, offset + 8), region}, own(field));
        }
    } else {
        Id arguments[] = {lir_.thread(), object.low, object.high};
        made = lir_.append(call_of(runtime::maker_of(object.kind)), arguments);
        learn(made, fact(id));
    }
    hand_over(id, made);
    is_building_ = was_building;
    return made;
}

}  // namespace pycore::jit
