// The opcodes that fill containers, find classes and make instances.
#include "loader.h"

namespace pycore::pickle {
namespace {

// Whether storing the attribute is the same as putting it in __dict__, which would move them all out of the object.
bool can_store_inline(Thread& thread, Value instance, const Str& name) {
    const Shape& shape = shape_of(thread, instance);
    Value hidden = shape.type->lookup(thread, name);
    return shape.storage == AttributeStorage::Inline && (!hidden || !type_of(thread, hidden).slots.descriptor_set);
}

bool has_plain_dict(Thread& thread, const Type& type) {
    Value descriptor = type.lookup(thread, thread.name<"__dict__">());
    return type.slots.get_attr == object_get_attr && descriptor && !descriptor.is<Property>() &&
           !type_of(thread, descriptor).has(IsClass) && type_of(thread, descriptor).slots.descriptor_set;
}

// Names are interned on their way into an instance's dict, as assigning attributes would.
Result<void> restore_dict(Thread& thread, Value instance, Value state) {
    if (!state.is<Dict>())
        return cannot_unpickle(thread, "state is not a dictionary");
    auto dict_of_instance = [&] { return get_attr(thread, instance, thread.name<"__dict__">()); };
    Owned attributes = has_plain_dict(thread, type_of(thread, instance)) ? Owned{} : TRY(dict_of_instance());
    for (size_t at = 0; const DictEntry* next = state.as<Dict>().next(at);) {
        DictEntry entry = *next;
        bool is_name = entry.key.is_exact<Str>();
        Owned key = is_name ? Owned{intern(thread, entry.key.as<Str>())} : entry.key;
        if (!attributes && is_name && can_store_inline(thread, instance, key.as<Str>())) {
            TRY(object_set_attr(thread, instance, key.as<Str>(), entry.value));
            continue;
        }
        if (!attributes)
            attributes = TRY(dict_of_instance());
        TRY(set_item(thread, attributes, key, entry.value));
    }
    return {};
}

Result<void> restore_slots(Thread& thread, Value instance, Value state) {
    if (!state.is<Dict>())
        return cannot_unpickle(thread, "slot state is not a dictionary");
    for (size_t at = 0; const DictEntry* next = state.as<Dict>().next(at);) {
        DictEntry entry = *next;
        if (!entry.key.is<Str>())
            return thread.raise(Exc::TypeError, "attribute name must be string, not '{}'", TypeName{entry.key});
        TRY(set_attr(thread, instance, *intern(thread, entry.key.as<Str>()), entry.value));
    }
    return {};
}

Result<void> call_for_each(Thread& thread, Value target, Str& method, const Tuple& items) {
    Owned function = TRY(get_attr(thread, target, method));
    for (Value item : items)
        TRY(call(thread, function, item));
    return {};
}

}  // namespace

Result<Owned> find_class(Thread& thread, GlobalName global, int protocol, bool fix_imports) {
    TRY(audit(thread, "pickle.find_class", {global.module, global.name}));
    if (protocol < 3 && fix_imports)
        global = TRY(translate_name(thread, global, Towards::Python3));
    Owned module = TRY(import_named(thread, global.module));
    Owned found;
    if (protocol >= 4) {
        Ref<List> path = TRY(split_qualified_name(thread, global.name));
        if (is_local(*path))
            return thread.raise(Exc::AttributeError, "Can't get local attribute {} on {}", Repr{global.name},
                                Repr{module});
        found = TRY(follow_path(thread, module, *path));
    } else if (global.name.is<Str>()) {
        found = TRY(find_attr(thread, module, *intern(thread, global.name.as<Str>())));
    } else {
        return thread.raise(Exc::TypeError, "attribute name must be string, not '{}'", TypeName{global.name});
    }
    if (!found)
        return thread.raise(Exc::AttributeError, "Can't get attribute {} on {}", Repr{global.name}, Repr{module});
    return found;
}

Raised refuse_persistent_id(Thread& thread) {
    return cannot_unpickle(
        thread, "A load persistent id instruction was encountered, but no persistent_load function was specified.");
}

Result<Owned> Loader::make_dict(const Tuple& items) {
    if (items.size % 2 != 0)
        return cannot_unpickle(thread_, "odd number of items for DICT");
    Ref<Dict> dict = make<Dict>(thread_);
    for (Index at = 0; at < items.size; at += 2)
        TRY(dict->set(thread_, items[at], items[at + 1]));
    return dict;
}

Result<void> Loader::append_items(const Tuple& items) {
    Value target = TRY(top());
    if (target.is_exact<List>())
        return target.as<List>().append_all(thread_, items.values());
    if (items.size == 0)
        return {};
    Owned extend = TRY(find_attr(thread_, target, thread_.name<"extend">()));
    if (!extend)
        return call_for_each(thread_, target, thread_.name<"append">(), items);
    TRY(call(thread_, extend, TRY(List::from(thread_, items.values()))));
    return {};
}

Result<void> Loader::set_items(const Tuple& items) {
    Value target = TRY(top());
    if (items.size % 2 != 0)
        return cannot_unpickle(thread_, "odd number of items for SETITEMS");
    if (target.is_exact<Dict>() && target.as<Dict>().size == 0)
        TRY(target.as<Dict>().reserve(thread_, items.size / 2));
    for (Index at = 0; at < items.size; at += 2)
        TRY(set_item(thread_, target, items[at], items[at + 1]));
    return {};
}

Result<void> Loader::add_items(const Tuple& items) {
    Value target = TRY(top());
    if (target.has_kind(Kind::Set))
        return target.as<Set>().update(thread_, items);
    return items.size > 0 ? call_for_each(thread_, target, thread_.name<"add">(), items) : Result<void>{};
}

Result<Owned> Loader::find_global(GlobalName global) {
    if (unpickler_)
        return call_method(thread_, unpickler_, thread_.name<"find_class">(), global.module, global.name);
    return find_class(thread_, std::move(global), protocol_, options_.fix_imports);
}

Result<Owned> Loader::read_global(const char* encoding) {
    Owned module = TRY(decode(thread_, TRY(read_filled_line()), encoding));
    return find_global({module, TRY(decode(thread_, TRY(read_filled_line()), encoding))});
}

Result<Owned> Loader::pop_global() {
    Ref<Tuple> names = TRY(pop_last(2));
    if (!(*names)[0].is_exact<Str>() || !(*names)[1].is_exact<Str>())
        return cannot_unpickle(thread_, "STACK_GLOBAL requires str");
    return find_global({(*names)[0], (*names)[1]});
}

Result<Owned> Loader::find_extension(Index number) {
    if (number <= 0)
        return cannot_unpickle(thread_, "EXT specifies code <= 0");
    Owned cache = thread_.state<PickleState>().extension_cache;
    Value code = Value::small_int(number);
    if (Owned known = TRY(find_item(thread_, cache, code)))
        return known;
    Owned names = TRY(find_item(thread_, Owned{thread_.state<PickleState>().extension_names}, code));
    if (!names)
        return thread_.raise(Exc::ValueError, "unregistered extension code {}", number);
    const Tuple* pair = names.as_if<Tuple>();
    if (!pair || pair->size != 2 || !(*pair)[0].is<Str>() || !(*pair)[1].is<Str>())
        return thread_.raise(Exc::ValueError, "_inverted_registry[{}] isn't a 2-tuple of strings", number);
    Owned found = TRY(find_global({(*pair)[0], (*pair)[1]}));
    TRY(set_item(thread_, cache, code, found));
    return found;
}

Result<Owned> Loader::load_persistent(Value id) {
    return unpickler_ ? call_method(thread_, unpickler_, thread_.name<"persistent_load">(), id)
                      : refuse_persistent_id(thread_);
}

Result<Owned> Loader::read_persistent() {
    Ref<Str> id = TRY(Str::from_latin1(thread_, TRY(in_.read_line())));
    if (!id->is_ascii())
        return cannot_unpickle(thread_, "persistent IDs in protocol 0 must be ASCII strings");
    return load_persistent(id);
}

// As for Python 2's classic classes: with no arguments, __init__ runs only if the class has __getinitargs__.
Result<Owned> Loader::instantiate(Value cls, Values arguments) {
    if (arguments.empty() && cls.is<Type>() && !TRY(find_attr(thread_, cls, thread_.name<"__getinitargs__">())))
        return call_method(thread_, cls, thread_.name<"__new__">(), cls);
    return call_with(thread_, cls, arguments);
}

Result<Owned> Loader::read_instance() {
    Ref<Tuple> arguments = TRY(pop_marked());
    return instantiate(TRY(read_global("ascii")), arguments->values());
}

Result<Owned> Loader::pop_instance() {
    Ref<Tuple> items = TRY(pop_marked());
    if (items->size == 0)
        return cannot_unpickle(thread_, "unpickling stack underflow");
    return instantiate((*items)[0], items->values().subspan(1));
}

Result<Owned> Loader::pop_new(bool has_keywords) {
    const char* opcode = has_keywords ? "NEWOBJ_EX" : "NEWOBJ";
    Owned keywords = has_keywords ? TRY(pop()) : Owned{};
    Owned arguments = TRY(pop());
    Owned cls = TRY(pop());
    if (!cls.is<Type>())
        return cannot_unpickle(thread_, "{} class argument must be a type, not {}", opcode, TypeName{cls});
    if (!arguments.is<Tuple>())
        return cannot_unpickle(thread_, "{} args argument must be a tuple, not {}", opcode, TypeName{arguments});
    if (keywords && !keywords.is<Dict>())
        return cannot_unpickle(thread_, "{} kwargs argument must be a dict, not {}", opcode, TypeName{keywords});
    Owned constructor = TRY(get_attr(thread_, cls, thread_.name<"__new__">()));
    if (!keywords)
        return call_with_self(thread_, constructor, cls, arguments.as<Tuple>().values());
    Ref<List> positional = TRY(List::from(thread_, arguments.as<Tuple>().values()));
    TRY(positional->insert(thread_, 0, cls));
    return call_spread(thread_, constructor, positional->values(), &keywords.as<Dict>());
}

Result<Owned> Loader::pop_call() {
    Owned arguments = TRY(pop());
    Owned callable = TRY(pop());
    if (!arguments.is<Tuple>())
        return thread_.raise(Exc::TypeError, "argument list must be a tuple");
    return call_with(thread_, callable, arguments.as<Tuple>().values());
}

Result<void> Loader::build() {
    Owned state = TRY(pop());
    Value instance = TRY(top());
    if (Owned setter = TRY(find_attr(thread_, instance, thread_.name<"__setstate__">()))) {
        TRY(call(thread_, setter, state));
        return {};
    }
    bool has_slots = state.is<Tuple>() && state.as<Tuple>().size == 2;
    if (Value attributes = has_slots ? state.as<Tuple>()[0] : state.get(); !attributes.is_none())
        TRY(restore_dict(thread_, instance, attributes));
    return has_slots ? restore_slots(thread_, instance, state.as<Tuple>()[1]) : Result<void>{};
}

}  // namespace pycore::pickle
