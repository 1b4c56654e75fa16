// Attributes. The interpreter's own plans say where one lies. A trace checks the shape, and watches the type.
#include "pycore/attributes.h"

#include "../../../opcodes/handlers/attribute_cache.h"
#include "pycore/classes.h"
#include "pycore/records.h"
#include "pycore/semantics.h"
#include "recorder.h"

namespace pycore::jit {

using handlers::Access;
using handlers::AttrCache;

struct Recorder::Found {
    enum class How : uint8_t { AsItIs, Method, Getter };
    Input value;
    How how = How::AsItIs;
};

namespace {

size_t field_number(uint32_t offset) { return (offset - sizeof(Object)) / sizeof(Owned); }

}  // namespace

std::optional<Input> Recorder::read_field(const Input& object, uint32_t offset, bool may_be_empty) {
    Value seen = field_at(object.seen.object(), offset);
    if (!seen)
        return {};
    const VirtualObject* unmade = state_.virtual_object(object.id);
    Input field{unmade ? unmade->fields[field_number(offset)].value
                       : lir_.load({word(object), static_cast<int32_t>(offset)}),
                seen};
    Tag tag = fact(field).tag;
    if (may_be_empty && (tag <= Tag::Immediate || tag == Tag::Empty) && !state_.virtual_object(field.id))
        guard(NotEqual, field.id, bits({}), Reason::Type);
    return field;
}

std::optional<Place> Recorder::place_in_dict(const Input& object, uint32_t offset, Str& name) {
    Value holder = field_at(object.seen.object(), offset);
    const DictEntry* entry = holder.is_object() ? holder.as<Dict>().find_name(name) : nullptr;
    if (!entry || entry->key != Value{name} || entry - holder.as<Dict>().entries > INT16_MAX)
        return {};
    auto position = static_cast<int32_t>(entry - holder.as<Dict>().entries);
    Id dict = expect_tag({lir_.load({word(object), static_cast<int32_t>(offset)}), holder});
    guard(AboveEqual, lir_.load(member(dict, &Dict::entry_count)), position + 1, Reason::Shape);
    Id entries = lir_.load(member(dict, &Dict::entries));
    int32_t start = position * static_cast<int32_t>(sizeof(DictEntry));
    guard(Equal, lir_.load({entries, start + offset_of(&DictEntry::key), Region::Item}), bits(name), Reason::Shape);
    // The dict may be some module's globals, whose stores do not forget items.
    return Place{entries, start + offset_of(&DictEntry::value), Region::Volatile};
}

// It is no descriptor as long as its own type stays as it is.
std::optional<Input> Recorder::read_class_value(const Owned* place) {
    Input value{lir_.load({lir_.address(place), 0, Region::Variable}), *place};
    return expect_type(value) ? std::optional{value} : std::nullopt;
}

// The function inside a property, classmethod or staticmethod, whose __init__ could be called again.
std::optional<Input> Recorder::read_wrapped(const Owned& place) {
    Input wrapped{lir_.load({lir_.address(&place), 0, Region::Variable}), place};
    return place.is<Function>() && expect_same(wrapped) ? std::optional{wrapped} : std::nullopt;
}

// The few native descriptors that are read in line.
std::optional<Input> Recorder::read_descriptor(const Input& object, Value descriptor, const Str& name) {
    Type& type = type_of(thread_, object.seen);
    if (descriptor == thread_.type(Kind::Object).lookup(thread_, thread_.name<"__class__">()) && !type.has(HasOwnModel))
        return known(type);
    if (object.seen.is_exact<Complex>() && (name.equals("real") || name.equals("imag"))) {
        auto [real, imaginary] = parts_of(object);
        Id part = lir_.apply(Op::FloatToBits, name.equals("real") ? real : imaginary);
        // It is not shared, as each NaN is new. Nor is it a constant, which a snapshot needs to fit in a word.
        return Input{lir_.append({.op = Op::BitsToFloat, .a = part}), {}};
    }
    const TypeSpec* spec = type_of(thread_, descriptor).spec_of_layout;
    if (!spec || std::string_view{spec->name} != "collections._tuplegetter" || !object.seen.is<Tuple>())
        return {};
    Index position = descriptor.as<ItemGetterLayout>().position;
    if (position < 0 || position >= object.seen.as<Tuple>().length())
        return {};
    guard(Greater, lir_.load(member(word(object), &Tuple::size, Region::Fixed)), position, Reason::Range);
    return item_of(object, lir_.constant(position), position);
}

std::optional<Recorder::Found> Recorder::find_in_class(Input& type, Str& name) {
    AttrCache cache{};
    Access access = handlers::plan_class_read(thread_, type.seen, name, cache);
    if (access == Access::Uncached || access == Access::NativeClassMethod || !expect_same(type))
        return {};
    std::optional<Input> value;
    if (access == Access::Method)
        value = known(cache.value());
    else if (access == Access::ClassValue)
        value = read_class_value(cache.global);
    else
        value = read_wrapped(cache.value().as<StaticMethod>().callable);
    if (!value || (access == Access::Method && !expect_same(*value)))
        return {};
    return Found{*value, access == Access::ClassMethod ? Found::How::Method : Found::How::AsItIs};
}

std::optional<Recorder::Found> Recorder::find_attribute(Input& object, Str& name) {
    if (object.seen.is<Type>())
        return find_in_class(object, name);
    AttrCache cache{};
    std::optional<Input> value;
    if (handlers::plan_module_read(thread_, object.seen, name, cache)) {
        if (expect_same(object)) {
            // Its class can be changed.
            guard(Equal, lir_.load(member(object.id, &ObjectHeader::exact_kind)), static_cast<int>(Kind::Module),
                  Reason::Type);
            value = load_variable(object.seen.as<Module>().globals(), name);
        }
        return value ? std::optional{Found{*value}} : std::nullopt;
    }
    Access access = handlers::plan_read(thread_, object.seen, name, cache);
    if (access == Access::Uncached || access == Access::ClassMethod || !expect_shape(object))
        return {};
    Found::How how = Found::How::AsItIs;
    if (access == Access::Field) {
        value = read_field(object, cache.offset, cache.value().is<Member>());
    } else if (access == Access::InDict) {
        if (std::optional<Place> place = place_in_dict(object, cache.offset, name))
            value = Input{lir_.load(*place), own_attribute(object.seen, name)};
    } else if (access == Access::ClassValue) {
        value = read_class_value(cache.global);
    } else if (access == Access::Descriptor) {
        value = read_descriptor(object, cache.value(), name);
    } else if (access == Access::Property) {
        value = read_wrapped(cache.value().as<Property>().getter);
        how = Found::How::Getter;
    } else if (access == Access::StaticMethod) {
        value = read_wrapped(cache.value().as<StaticMethod>().callable);
    } else if (access == Access::Method || access == Access::MethodPastDict) {
        if (access == Access::MethodPastDict) {
            Id holder = lir_.load({word(object), static_cast<int32_t>(cache.offset)});
            expect_flag(call(call_of(runtime::has_name), {holder, bits(name)}), false, Reason::Shape);
        }
        // The type keeps it alive.
        value = known(cache.value());
        how = Found::How::Method;
    }
    return value ? std::optional{Found{*value, how}} : std::nullopt;
}

std::optional<Input> Recorder::plain_attribute(Input& object, Str& name) {
    std::optional<Found> found = find_attribute(object, name);
    return found && found->how == Found::How::AsItIs ? std::optional{found->value} : std::nullopt;
}

Id Recorder::bind_method(const Input& function, const Input& self) {
    if (!function.seen.is_exact<Function>())
        return 0;
    return make_immutable(Kind::BoundMethod, {{state_.resolve(function.id)}, {state_.resolve(self.id)}});
}

bool Recorder::load_attr() {
    Input object = input();
    std::optional<Found> found = find_attribute(object, instruction_.name());
    if (!found)
        return false;
    if (found->how == Found::How::Method) {
        Id method = bind_method(found->value, object);
        return method && give(method, {object});
    }
    if (found->how == Found::How::Getter)
        return call_python({.function = found->value, .arguments = {object}});
    return give(found->value.id, {object});
}

bool Recorder::give_method(const Input& callee, const Input* self, std::initializer_list<Input> others) {
    seen_outputs_[0] = self ? callee.seen : Value{};
    seen_outputs_[1] = self ? self->seen : callee.seen;
    Held second = self ? take(*self) : Held{callee.id};
    for (const Input& other : others)
        consume(other);
    state_.set(instruction_.out(0), {self ? callee.id : bits({})});
    state_.set(instruction_.out(1), second);
    return true;
}

bool Recorder::load_method() {
    Input object = input();
    std::optional<Found> found = find_attribute(object, instruction_.name());
    if (!found || found->how == Found::How::Getter || !found->value.seen)
        return false;

    return found->how == Found::How::Method ? give_method(found->value, &object, {})
                                            : give_method(found->value, nullptr, {object});
}

bool Recorder::load_super_method() {
    Input super = input(0);
    Input type = input(1);
    Input self = input(2);
    if (super.seen != Value{thread_.type(Kind::Super)} || !type.seen.is<Type>() || !self.seen.is_object() ||
        self.seen.is<Type>() || type.seen.as<Type>().has(HasOwnModel))
        return false;
    Value method = lookup_after(type_of(thread_, self.seen), type.seen.as<Type>(), instruction_.name());
    return method.is_object() && type_of(thread_, method).has(BindsLikeFunction) && expect_same(super) &&
           expect_same(type) && expect_shape(self) && give_method(known(method), &self, {super, type});
}

void Recorder::write_field(const Input& object, uint32_t offset, const Input& value) {
    if (state_.virtual_object(object.id) && state_.reaches(value.id, object.id))
        word(object);
    if (!state_.virtual_object(state_.resolve(object.id)))
        return overwrite({word(object), static_cast<int32_t>(offset)}, field_at(object.seen.object(), offset), value);
    Held held = take(value);
    state_.drop(std::exchange(state_.virtual_object(object.id)->fields[field_number(offset)], held));
    state_.changed();
}

bool Recorder::call_setter(const Input& object, Str& name, const Input& value) {
    const Type& type = type_of(thread_, object.seen);
    Value property = type.lookup(thread_, name);
    if (!type.has(IsClass) || type.slots.set_attr != object_set_attr || !property.is_exact<Property>() ||
        !expect_shape(object))
        return false;
    std::optional<Input> setter = read_wrapped(property.as<Property>().setter);
    return setter && call_python({.function = *setter, .arguments = {object, value}, .link = Link::Discard});
}

bool Recorder::store_attr() {
    Input value = input(0);
    Input object = input(1);
    Str& name = instruction_.name();
    AttrCache cache{};
    Access access = handlers::plan_write(thread_, object.seen, name, cache);
    if (access == Access::Uncached)
        return call_setter(object, name, value);
    if (object.seen.is<Module>() || !expect_shape(object))
        return false;
    if (access == Access::InDict) {
        std::optional<Place> place = place_in_dict(object, cache.offset, name);
        if (!place)
            return false;
        overwrite(*place, own_attribute(object.seen, name), value);
        // It may be some module's globals.
        lir_.forget_loads();
    } else if (access == Access::Field) {
        write_field(object, cache.offset, value);
    } else {
        add_field(object, cache.offset, *cache.next_shape, value);
    }
    consume(object);
    return true;
}

void Recorder::add_field(const Input& object, uint32_t offset, Shape& shape, const Input& value) {
    version_of(thread_, shape);
    if (state_.virtual_object(object.id) && !state_.reaches(value.id, object.id)) {
        write_field(object, offset, value);
        state_.virtual_object(object.id)->shape = &shape;
    } else {
        word(value);
        Id holder = word(object);
        lir_.store({holder, static_cast<int32_t>(offset)}, state_.own(take(value)));
        lir_.store(member(holder, &ObjectHeader::shape), lir_.address(&shape));
        state_.forget_shape(*object.seen.object().shape);
    }
    state_.learn(object.id, {Tag::Object, object.seen.object().exact_kind, unit_.number_of(shape)});
}

}  // namespace pycore::jit
