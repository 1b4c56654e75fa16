// The table of special methods, and the calls from them to native slots.
#include "objects/special_methods.h"

#include <algorithm>
#include <array>

#include "calls/binder.h"
#include "objects/class_buffers.h"
#include "objects/type_details.h"
#include "pycore/attributes.h"
#include "pycore/classes.h"
#include "pycore/convert.h"
#include "pycore/dict.h"

namespace pycore {
namespace {

using Adapter = SpecialMethod::Adapter;

template <auto Member>
auto function_of(const SlotWrapper& wrapper) {
    return reinterpret_cast<std::remove_reference_t<decltype(Slots{}.*Member)>>(wrapper.function);
}

Result<Owned> none_after(Result<void> outcome) {
    TRY(outcome);
    return None;
}

Value optional_argument(Args args, size_t position) { return position < args.count ? args[position] : Value{}; }

Result<Ref<Str>> attribute_name(Thread& thread, Value name) {
    if (!name.is<Str>())
        return thread.raise(Exc::TypeError, "attribute name must be string, not '{}'", TypeName{name});
    return intern(thread, name.as<Str>());
}

// For any slot that takes only self, and whose result converts to a value.
template <auto Member>
Result<Owned> call_query(Thread& thread, const SlotWrapper& wrapper, Value self, Args) {
    return to_python(thread, TRY(function_of<Member>(wrapper)(thread, self)));
}

Result<Owned> call_next(Thread& thread, const SlotWrapper& wrapper, Value self, Args) {
    if (Owned item = TRY(function_of<&Slots::next>(wrapper)(thread, self)))
        return item;
    return thread.raise(Exc::StopIteration);
}

Result<Owned> call_binary(Thread& thread, const SlotWrapper& wrapper, Value self, Args args) {
    return reinterpret_cast<BinarySlot>(wrapper.function)(thread, self, args[0]);
}

Result<Owned> call_reflected(Thread& thread, const SlotWrapper& wrapper, Value self, Args args) {
    return reinterpret_cast<BinarySlot>(wrapper.function)(thread, args[0], self);
}

template <bool IsReflected>
Result<Owned> call_power(Thread& thread, const SlotWrapper& wrapper, Value self, Args args) {
    Value base = IsReflected ? args[0] : self;
    Value exponent = IsReflected ? self : args[0];
    if (args.count == 1 || args[1].is_none())
        return reinterpret_cast<BinarySlot>(wrapper.function)(thread, base, exponent);
    auto power_modulo = wrapper.owner->slots.power_modulo;
    return power_modulo ? power_modulo(thread, base, exponent, args[1]) : Result<Owned>{NotImplemented};
}

Result<Owned> call_repeat(Thread& thread, const SlotWrapper& wrapper, Value self, Args args) {
    return function_of<&Slots::repeat>(wrapper)(thread, self, TRY(to_index(thread, args[0])));
}

template <CompareOp Op>
Result<Owned> call_compare(Thread& thread, const SlotWrapper& wrapper, Value self, Args args) {
    return function_of<&Slots::compare>(wrapper)(thread, self, args[0], Op);
}

Result<Owned> call_call(Thread& thread, const SlotWrapper& wrapper, Value self, Args args) {
    return function_of<&Slots::call>(wrapper)(thread, self, args);
}

Result<Owned> call_get_attr(Thread& thread, const SlotWrapper& wrapper, Value self, Args args) {
    return function_of<&Slots::get_attr>(wrapper)(thread, self, *TRY(attribute_name(thread, args[0])));
}

// object.__setattr__(int, ...) would go round the checks and the caches of the native setter in between.
Result<Owned> call_set_attr(Thread& thread, const SlotWrapper& wrapper, Value self, Args args) {
    auto set = function_of<&Slots::set_attr>(wrapper);
    if (self.is<Type>() && native_ancestor(type_of(thread, self)).slots.set_attr != set)
        return thread.raise(Exc::TypeError, "can't apply this {} to {} object", wrapper.name(), TypeName{self});
    return none_after(set(thread, self, *TRY(attribute_name(thread, args[0])), optional_argument(args, 1)));
}

Result<Owned> call_descriptor_get(Thread& thread, const SlotWrapper& wrapper, Value self, Args args) {
    Value instance = args[0].is_none() ? Value{} : args[0];
    Value owner = args.count == 1 ? None : args[1];
    if (!instance && owner.is_none())
        return thread.raise(Exc::TypeError, "__get__(None, None) is invalid");
    if (owner.is_none())
        owner = type_of(thread, instance);
    return function_of<&Slots::descriptor_get>(wrapper)(thread, self, instance, owner);
}

// Serves items and descriptors, and both setting and deleting.
Result<Owned> call_setter(Thread& thread, const SlotWrapper& wrapper, Value self, Args args) {
    return none_after(function_of<&Slots::set_item>(wrapper)(thread, self, args[0], optional_argument(args, 1)));
}

Result<Owned> call_contains(Thread& thread, const SlotWrapper& wrapper, Value self, Args args) {
    return Value::boolean(TRY(function_of<&Slots::contains>(wrapper)(thread, self, args[0])));
}

Result<Owned> call_finalize(Thread& thread, const SlotWrapper& wrapper, Value self, Args) {
    return none_after(function_of<&Slots::finalize>(wrapper)(thread, self));
}

Result<Owned> call_get_buffer(Thread& thread, const SlotWrapper& wrapper, Value self, Args args) {
    int flags = static_cast<int>(TRY(convert_signed(thread, args[0], INT32_MIN, INT32_MAX)));
    return view_through_slot(thread, self, function_of<&Slots::get_buffer>(wrapper), flags);
}

Result<Owned> call_release_buffer(Thread& thread, const SlotWrapper&, Value self, Args args) {
    return none_after(release_view(thread, self, args[0]));
}

constexpr Adapter no_argument(decltype(Adapter::call) call) { return {call, "($self, /)", 0, 0}; }
constexpr Adapter one_value(decltype(Adapter::call) call) { return {call, "($self, value, /)", 1, 1}; }
constexpr Adapter unary_adapter = no_argument(call_query<&Slots::iter>);
constexpr const char* power_parameters = "($self, value, mod=None, /)";

struct OperatorNames {
    std::string_view plain;
    std::string_view reflected;
    std::string_view in_place;
    const char* plain_doc;
    const char* reflected_doc;
    const char* in_place_doc;
};

#define PYCORE_OPERATOR(stem, symbol) \
    {"__" stem "__",                  \
     "__r" stem "__",                 \
     "__i" stem "__",                 \
     "Return self" symbol "value.",   \
     "Return value" symbol "self.",   \
     "Return self" symbol "=value."}

// In the order of BinaryOp.
constexpr OperatorNames operators[] = {
    PYCORE_OPERATOR("add", "+"),
    PYCORE_OPERATOR("sub", "-"),
    PYCORE_OPERATOR("mul", "*"),
    PYCORE_OPERATOR("matmul", "@"),
    PYCORE_OPERATOR("truediv", "/"),
    PYCORE_OPERATOR("floordiv", "//"),
    PYCORE_OPERATOR("mod", "%"),
    PYCORE_OPERATOR("pow", "**"),
    PYCORE_OPERATOR("lshift", "<<"),
    PYCORE_OPERATOR("rshift", ">>"),
    PYCORE_OPERATOR("and", "&"),
    PYCORE_OPERATOR("or", "|"),
    PYCORE_OPERATOR("xor", "^"),
    PYCORE_OPERATOR("div", "/"),
    {"__divmod__", "__rdivmod__", "", "Return divmod(self, value).", "Return divmod(value, self).", ""},
};
#undef PYCORE_OPERATOR

constexpr SpecialMethod named_methods[] = {
    // In the order of CompareOp, then of UnaryOp.
    {"__lt__", PYCORE_SLOT(compare), one_value(call_compare<CompareOp::Less>), "Return self<value."},
    {"__le__", PYCORE_SLOT(compare), one_value(call_compare<CompareOp::LessEqual>), "Return self<=value."},
    {"__eq__", PYCORE_SLOT(compare), one_value(call_compare<CompareOp::Equal>), "Return self==value."},
    {"__ne__", PYCORE_SLOT(compare), one_value(call_compare<CompareOp::NotEqual>), "Return self!=value."},
    {"__gt__", PYCORE_SLOT(compare), one_value(call_compare<CompareOp::Greater>), "Return self>value."},
    {"__ge__", PYCORE_SLOT(compare), one_value(call_compare<CompareOp::GreaterEqual>), "Return self>=value."},
    {"__neg__", PYCORE_SLOT(unary), unary_adapter, "Return -self."},
    {"__pos__", PYCORE_SLOT(unary) + 1, unary_adapter, "Return +self."},
    {"__invert__", PYCORE_SLOT(unary) + 2, unary_adapter, "Return ~self."},
    {"__abs__", PYCORE_SLOT(unary) + 3, unary_adapter, "Return abs(self)."},

    {"__repr__", PYCORE_SLOT(repr), no_argument(call_query<&Slots::repr>), "Return repr(self)."},
    {"__str__", PYCORE_SLOT(str), no_argument(call_query<&Slots::str>), "Return str(self)."},
    {"__hash__", PYCORE_SLOT(hash), no_argument(call_query<&Slots::hash>), "Return hash(self)."},
    {"__bool__", PYCORE_SLOT(truth), no_argument(call_query<&Slots::truth>), "Return bool(self)."},
    {"__call__",
     PYCORE_SLOT(call),
     {call_call, "($self, /, *args, **kwargs)", 0, SpecialMethod::any_count},
     "Return self(*args, **kwargs)."},
    {"__getattribute__",
     PYCORE_SLOT(get_attr),
     {call_get_attr, "($self, name, /)", 1, 1},
     "Return getattr(self, name)."},
    {"__getattr__", PYCORE_SLOT(get_attr), {}, ""},
    {"__setattr__",
     PYCORE_SLOT(set_attr),
     {call_set_attr, "($self, name, value, /)", 2, 2},
     "Do setattr(self, name, value)."},
    {"__delattr__", PYCORE_SLOT(set_attr), {call_set_attr, "($self, name, /)", 1, 1}, "Do delattr(self, name)."},
    {"__get__",
     PYCORE_SLOT(descriptor_get),
     {call_descriptor_get, "($self, instance, owner=None, /)", 1, 2},
     "Read this attribute of an instance or its class."},
    {"__set__",
     PYCORE_SLOT(descriptor_set),
     {call_setter, "($self, instance, value, /)", 2, 2},
     "Write this attribute of an instance."},
    {"__delete__",
     PYCORE_SLOT(descriptor_set),
     {call_setter, "($self, instance, /)", 1, 1},
     "Remove this attribute from an instance."},
    {"__len__", PYCORE_SLOT(length), no_argument(call_query<&Slots::length>), "Return len(self)."},
    {"__getitem__", PYCORE_SLOT(get_item), {call_binary, "($self, key, /)", 1, 1}, "Return self[key]."},
    {"__setitem__", PYCORE_SLOT(set_item), {call_setter, "($self, key, value, /)", 2, 2}, "Do self[key] = value."},
    {"__delitem__", PYCORE_SLOT(set_item), {call_setter, "($self, key, /)", 1, 1}, "Do del self[key]."},
    {"__contains__", PYCORE_SLOT(contains), {call_contains, "($self, key, /)", 1, 1}, "Return key in self."},
    {"__iter__", PYCORE_SLOT(iter), unary_adapter, "Return iter(self)."},
    {"__next__", PYCORE_SLOT(next), no_argument(call_next), "Implement next(self)."},
    {"__await__", PYCORE_SLOT(await), unary_adapter, "Return the iterator that await drives."},
    {"__aiter__", PYCORE_SLOT(async_iter), unary_adapter, "Return aiter(self)."},
    {"__anext__", PYCORE_SLOT(async_next), unary_adapter, "Return anext(self)."},
    {"__index__", PYCORE_SLOT(to_index), unary_adapter, "Return the int that self stands for exactly."},
    {"__int__", PYCORE_SLOT(to_int), unary_adapter, "Return int(self)."},
    {"__float__", PYCORE_SLOT(to_float), unary_adapter, "Return float(self)."},
    {"__buffer__",
     PYCORE_SLOT(get_buffer),
     {call_get_buffer, "($self, flags, /)", 1, 1},
     "Return a view of the object's memory."},
    {"__release_buffer__",
     PYCORE_SLOT(release_buffer),
     {call_release_buffer, "($self, buffer, /)", 1, 1},
     "Release a view of the object's memory."},
    {"__del__", PYCORE_SLOT(finalize), no_argument(call_finalize), "Finalize the object."},

    // These come before the numeric slots of the same names, which depend on them.
    {"__add__", PYCORE_SLOT(concat), one_value(call_binary), "Return self+value."},
    {"__iadd__", PYCORE_SLOT(concat_in_place), one_value(call_binary), "Return self+=value."},
    {"__mul__", PYCORE_SLOT(repeat), one_value(call_repeat), "Return self*value."},
    {"__rmul__", PYCORE_SLOT(repeat), one_value(call_repeat), "Return value*self."},
    {"__imul__", PYCORE_SLOT(repeat_in_place), one_value(call_repeat), "Return self*=value."},
};

constexpr size_t operator_count = std::size(operators);
constexpr size_t first_unary = 6;
constexpr size_t first_binary = std::size(named_methods);
constexpr size_t first_reflected = first_binary + operator_count;
constexpr size_t first_in_place = first_reflected + operator_count;
constexpr size_t method_count = first_in_place + operator_count - 1;  // divmod has no in-place form.

constexpr auto all_methods = [] {
    std::array<SpecialMethod, method_count> methods{};
    std::ranges::copy(named_methods, methods.begin());
    for (size_t op = 0; op < operator_count; ++op) {
        const OperatorNames& names = operators[op];
        bool is_power = op == static_cast<size_t>(BinaryOp::Power);
        Adapter plain = is_power ? Adapter{call_power<false>, power_parameters, 1, 2} : one_value(call_binary);
        Adapter reflected = is_power ? Adapter{call_power<true>, power_parameters, 1, 2} : one_value(call_reflected);
        methods[first_binary + op] = {names.plain, PYCORE_SLOT(binary) + op, plain, names.plain_doc};
        methods[first_reflected + op] = {names.reflected, PYCORE_SLOT(reflected) + op, reflected, names.reflected_doc};
        if (!names.in_place.empty())
            methods[first_in_place + op] = {names.in_place, PYCORE_SLOT(in_place) + op, plain, names.in_place_doc};
    }
    return methods;
}();

Result<Owned> call_initializer(Thread& thread, const SlotWrapper& wrapper, Value self, Args args) {
    if (wrapper.native)
        return call_native_method(thread, *wrapper.native, self, args);
    return none_after(reinterpret_cast<Initializer>(wrapper.function)(thread, self, args));
}

// It has no slot, and so is not in the table.
constexpr SpecialMethod initializer_method{
    "__init__",
    slot_count,
    {call_initializer, "($self, /, *args, **kwargs)", 0, SpecialMethod::any_count},
    "Initialize self."};

struct MethodNames {
    std::vector<Hash> hashes;
    Ref<Str> names[method_count];
    // Where the dialect departs from the table. An empty name means that it lacks the method.
    std::optional<std::string_view> spellings[method_count];

    MethodNames() {
        for (size_t position = 0; position < method_count; ++position) {
            if (all_methods[position].name.ends_with("div__") && all_methods[position].name.size() <= 8)
                spellings[position] = "";
        }
    }
};

constexpr size_t next_position =
    std::ranges::find(all_methods, std::string_view{"__next__"}, &SpecialMethod::name) - all_methods.begin();

Result<void> rename_in_family(Thread& thread, Type& type, const Str& before, Value after) {
    if (Owned entry = TRY(type.dict->pop(thread, before)); entry && after)
        TRY(type.dict->set(thread, after, std::move(entry)));
    withdraw_versions(type);
    for (auto [serial, subtype] : type.details->subclasses)
        TRY(rename_in_family(thread, *subtype, before, after));
    return {};
}

Str& name_at(Thread& thread, size_t position) {
    auto& known = thread.state<MethodNames>();
    Ref<Str>& name = known.names[position];
    if (!name) [[unlikely]] {
        std::string_view spelling = known.spellings[position].value_or("");
        name = intern(thread, spelling.empty() ? all_methods[position].name : spelling);
    }
    return *name;
}

}  // namespace

std::span<const SpecialMethod> special_methods() { return all_methods; }

Str& name_of(Thread& thread, const SpecialMethod& method) { return name_at(thread, &method - all_methods.data()); }

std::span<const Hash> special_method_hashes(Thread& thread) {
    std::vector<Hash>& hashes = thread.state<MethodNames>().hashes;
    while (hashes.size() < method_count)
        hashes.push_back(name_at(thread, hashes.size()).hash());
    return hashes;
}

bool is_in_dialect(Thread& thread, const SpecialMethod& method) {
    const auto& spelling = thread.state<MethodNames>().spellings[&method - all_methods.data()];
    return !spelling || !spelling->empty();
}

Result<void> rename_special_methods(Thread& thread) {
    auto& known = thread.state<MethodNames>();
    for (size_t position = 0; position < method_count; ++position) {
        known.hashes.clear();
        std::string_view standard = all_methods[position].name;
        std::string_view spelling = dialect_name(thread, standard);
        known.spellings[position] = spelling;
        if (spelling == standard)
            continue;
        known.names[position] = nullptr;
        TRY(rename_in_family(thread, thread.type(Kind::Object), *intern(thread, standard),
                             spelling.empty() ? Value{} : name_at(thread, position)));
    }
    return {};
}

Str& next_method_name(Thread& thread) { return name_at(thread, next_position); }
Str& binary_method_name(Thread& thread, BinaryOp op) { return name_at(thread, first_binary + static_cast<size_t>(op)); }
Str& reflected_method_name(Thread& thread, BinaryOp op) {
    return name_at(thread, first_reflected + static_cast<size_t>(op));
}
Str& in_place_method_name(Thread& thread, BinaryOp op) {
    return name_at(thread, first_in_place + static_cast<size_t>(op));
}
Str& unary_method_name(Thread& thread, UnaryOp op) { return name_at(thread, first_unary + static_cast<size_t>(op)); }
Str& compare_method_name(Thread& thread, CompareOp op) { return name_at(thread, static_cast<size_t>(op)); }

Ref<SlotWrapper> wrap_slot(Thread& thread, Type& owner, const SpecialMethod& method, AnySlot function) {
    Ref<SlotWrapper> wrapper = make<SlotWrapper>(thread);
    wrapper->method = &method;
    wrapper->function = function;
    wrapper->owner = owner;
    return wrapper;
}

Ref<SlotWrapper> wrap_initializer(Thread& thread, Type& owner, Initializer initializer) {
    return wrap_slot(thread, owner, initializer_method, reinterpret_cast<AnySlot>(initializer));
}

Ref<SlotWrapper> wrap_native_initializer(Thread& thread, Ref<NativeFunction> method) {
    Ref<SlotWrapper> wrapper = wrap_initializer(thread, *method->owner, nullptr);
    wrapper->native = std::move(method);
    return wrapper;
}

std::string_view SlotWrapper::name() const { return method->name; }
std::string_view SlotWrapper::parameters() const { return method->adapter.parameters; }
const char* SlotWrapper::doc() const { return method->doc; }

Result<Owned> SlotWrapper::call(Thread& thread, Value self, Args args) const {
    const Adapter& adapter = method->adapter;
    if (adapter.most != SpecialMethod::any_count) {
        if (args.names)
            return thread.raise(Exc::TypeError, "wrapper {}() takes no keyword arguments", name());
        if (args.count < adapter.fewest || args.count > adapter.most) {
            size_t bound = args.count < adapter.fewest ? adapter.fewest : adapter.most;
            const char* qualifier = adapter.fewest == adapter.most ? ""
                                    : bound == adapter.most        ? "at most "
                                                                   : "at least ";
            return thread.raise(Exc::TypeError, "expected {}{} argument{}, got {}", qualifier, bound,
                                bound == 1 ? "" : "s", args.count);
        }
    }
    TRY(thread.check_stack(" while calling a Python object"));
    return adapter.call(thread, *this, self, args);
}

}  // namespace pycore
