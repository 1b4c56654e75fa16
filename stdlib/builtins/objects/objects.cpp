#include "objects.h"

#include "../families.h"
#include "pycore/semantics.h"

namespace pycore::builtins {

Result<void> install_object_types(Thread& thread) {
    static constexpr std::pair<Kind, const TypeSpec*> types[] = {
        {Kind::Object, &object_spec},
        {Kind::Type, &type_spec},
        {Kind::None, &none_spec},
        {Kind::NotImplemented, &not_implemented_spec},
        {Kind::Ellipsis, &ellipsis_spec},
        {Kind::Super, &super_spec},
        {Kind::Module, &module_spec},
        {Kind::Property, &property_spec},
        {Kind::ClassMethod, &class_method_spec},
        {Kind::StaticMethod, &static_method_spec},
        {Kind::Member, &member_spec},
        {Kind::NativeProperty, &native_property_spec},
        {Kind::SlotWrapper, &slot_wrapper_spec},
        {Kind::BoundSlotWrapper, &bound_slot_wrapper_spec},
        {Kind::NativeFunction, &native_function_spec},
        {Kind::NativeMethod, &native_method_spec},
        {Kind::NativeClassMethod, &native_class_method_spec},
        {Kind::Function, &function_spec},
        {Kind::BoundMethod, &bound_method_spec},
        {Kind::Cell, &cell_spec},
        {Kind::WeakRef, &weak_reference_spec},
    };
    for (auto [kind, spec] : types)
        TRY(install_type(thread, kind, *spec));
    return {};
}

Result<void> add_object_names(Thread& thread, Module& module) {
    TRY(module.add(thread, "None", None));
    TRY(module.add(thread, "False", False));
    TRY(module.add(thread, "True", True));
    TRY(module.add(thread, "Ellipsis", Value::ellipsis()));
    TRY(module.add(thread, "NotImplemented", NotImplemented));
    for (Kind kind : {Kind::Object, Kind::Type, Kind::Super, Kind::Property, Kind::ClassMethod, Kind::StaticMethod})
        TRY(module.add_type(thread, thread.type(kind)));
    return {};
}

Result<void> add_class_names(Thread& thread, Dict& names, Value cls) {
    TRY(thread.check_stack());
    if (Owned dict =
            cls.is_exact<Type>() ? Owned{cls.as<Type>().dict} : TRY(find_attr(thread, cls, thread.name<"__dict__">())))
        TRY(names.merge(thread, dict));
    Owned bases = TRY(find_attr(thread, cls, thread.name<"__bases__">()));
    Index count = bases ? TRY(length(thread, bases)) : 0;
    for (Index position = 0; position < count; ++position)
        TRY(add_class_names(thread, names, TRY(get_item(thread, bases, Value::small_int(position)))));
    return {};
}

Result<Owned> reduce_to_getattr(Thread& thread, Value owner, Value name) {
    return pack(thread, TRY(import_attr(thread, dialect_name(thread, "builtins"), "getattr")),
                pack(thread, owner, name));
}

}  // namespace pycore::builtins
