// Saves what has no opcode of its own: classes and functions by name, and the rest as __reduce_ex__ describes it.
#include <algorithm>

#include "saver.h"

namespace pycore::pickle {

Result<void> Saver::save_then(std::initializer_list<Value> operands, Op op) {
    for (Value operand : operands)
        TRY(save(operand));
    return out_.write(op);
}

Result<void> Saver::save_call(Value object, Value callable, Ref<Tuple> arguments) {
    return save_reduction(object, *pack(thread_, callable, arguments));
}

// Empty for a class, which is saved by name.
Result<Owned> Saver::reduce(Value object) {
    Owned type = type_of(thread_, object);
    Owned table = options_.dispatch_table ? options_.dispatch_table : thread_.state<PickleState>().dispatch_table;
    if (Owned reducer = TRY(find_item(thread_, table, type)))
        return call(thread_, reducer, object);
    if (object.is<Type>())
        return Owned{};
    if (Owned reducer = TRY(find_attr(thread_, object, thread_.name<"__reduce_ex__">())))
        return call(thread_, reducer, Value::small_int(options_.protocol));
    if (Owned reducer = TRY(find_attr(thread_, object, thread_.name<"__reduce__">())))
        return call(thread_, reducer);
    return cannot_pickle(thread_, "Can't pickle '{}' object: {}", TypeName{object}, Repr{object});
}

Result<void> Saver::save_instance(Value object) {
    Owned reduction =
        options_.reducer_override ? TRY(call(thread_, options_.reducer_override, object)) : Owned{NotImplemented};
    if (reduction.is_not_implemented()) {
        if (object.is_exact<Type>())
            return save_type(object.as<Type>());
        reduction = object.is<Function>() ? Owned{} : TRY(reduce(object));
    }
    if (!reduction || reduction.is<Str>())
        return save_global(object, reduction);
    if (!reduction.is<Tuple>())
        return cannot_pickle(thread_, "__reduce__ must return a string or tuple");
    return save_reduction(object, reduction.as<Tuple>());
}

Result<void> Saver::save_type(const Type& type) {
    // No module has the types of these.
    for (Value singleton : {None, NotImplemented, Value::ellipsis()}) {
        if (&type == &type_of(thread_, singleton))
            return save_call(type, thread_.type<Type>(), pack(thread_, singleton));
    }
    return save_global(type);
}

Result<void> Saver::save_global(Value object, Value given_name) {
    Owned name = given_name ? Owned{given_name} : TRY(find_attr(thread_, object, thread_.name<"__qualname__">()));
    if (!name)
        name = TRY(get_attr(thread_, object, thread_.name<"__name__">()));
    GlobalName global{TRY(locate_global(thread_, object, name)), name};
    if (options_.protocol >= 2 && TRY(save_extension_code(global)))
        return {};
    TRY(options_.protocol >= 4 ? save_then({global.module, global.name}, Op::StackGlobal)
                               : save_global_by_lines(global));
    return remember(object);
}

Result<bool> Saver::save_extension_code(const GlobalName& global) {
    Owned registered = TRY(find_item(thread_, Owned{thread_.state<PickleState>().extension_codes},
                                     pack(thread_, global.module, global.name)));
    if (!registered)
        return false;
    Index code = TRY(to_index(thread_, registered));
    if (code <= 0 || code > INT32_MAX)
        return thread_.raise(Exc::RuntimeError, "extension code {} is out of range", code);
    TRY(code <= 0xff     ? out_.write(Op::Ext1, code, 1)
        : code <= 0xffff ? out_.write(Op::Ext2, code, 2)
                         : out_.write(Op::Ext4, code, 4));
    return true;
}

// The opcode can name only what is at the top of a module, so anything nested is reached by calls to getattr.
Result<void> Saver::save_global_by_lines(const GlobalName& global) {
    Ref<List> path = TRY(split_qualified_name(thread_, global.name));
    Values nested = path->values().subspan(1);
    for (size_t count = 0; count < nested.size(); ++count) {
        TRY(save(TRY(import_attr(thread_, "builtins", "getattr"))));
        if (options_.protocol < 2)
            TRY(out_.write(Op::Mark));
    }
    GlobalName top{global.module, (*path)[0]};
    if (options_.fix_imports)
        top = TRY(translate_name(thread_, top, Towards::Python2));
    TRY(out_.write(Op::Global));
    for (auto [part, role] : {std::pair{top.module.get(), "module"}, std::pair{top.name.get(), "global"}}) {
        Result<Ref<Bytes>> line =
            encode(thread_, *TRY(to_str(thread_, part)), options_.protocol == 3 ? "utf-8" : "ascii");
        if (line.failed() && thread_.catch_exception(Exc::UnicodeEncodeError))
            return cannot_pickle(thread_, "can't pickle {} identifier '{}' using pickle protocol {}", role, StrOf{part},
                                 options_.protocol);
        TRY(out_.write(TRY(std::move(line))->view()));
        TRY(out_.write("\n"));
    }
    for (Value attribute : nested) {
        TRY(save_then({attribute}, options_.protocol < 2 ? Op::Tuple : Op::Tuple2));
        TRY(out_.write(Op::Reduce));
    }
    return {};
}

Result<void> Saver::save_new(Value object, const Tuple& arguments) {
    if (arguments.size == 0)
        return cannot_pickle(thread_, "__newobj__ arglist is empty");
    if (!arguments[0].is<Type>())
        return cannot_pickle(thread_, "args[0] from __newobj__ args is not a type");
    Owned cls = TRY(find_attr(thread_, object, thread_.name<"__class__">()));
    if (arguments[0] != (cls ? cls.get() : Value{type_of(thread_, object)}))
        return cannot_pickle(thread_, "args[0] from __newobj__ args has the wrong class");
    return save_then({arguments[0], TRY(Tuple::from(thread_, arguments.values().subspan(1)))}, Op::NewObj);
}

Result<void> Saver::save_new_with_keywords(const Tuple& arguments) {
    if (arguments.size != 3)
        return cannot_pickle(thread_, "length of the NEWOBJ_EX argument tuple must be exactly 3, not {}",
                             arguments.size);
    Value cls = arguments[0], positional = arguments[1], keywords = arguments[2];
    constexpr const char* complaint = "{} item from NEWOBJ_EX argument tuple must be a {}, not {}";
    if (!cls.is<Type>())
        return cannot_pickle(thread_, complaint, "first", "class", TypeName{cls});
    if (!positional.is<Tuple>())
        return cannot_pickle(thread_, complaint, "second", "tuple", TypeName{positional});
    if (!keywords.is<Dict>())
        return cannot_pickle(thread_, complaint, "third", "dict", TypeName{keywords});
    if (options_.protocol >= 4)
        return save_then({cls, positional, keywords}, Op::NewObjEx);
    // Earlier protocols cannot pass keywords, so a partial carries them.
    Ref<List> bound =
        TRY(List::from(thread_, pack(thread_, TRY(get_attr(thread_, cls, thread_.name<"__new__">())), cls)->values()));
    TRY(bound->append_all(thread_, positional.as<Tuple>().values()));
    Owned maker = TRY(
        call_spread(thread_, TRY(import_attr(thread_, "functools", "partial")), bound->values(), &keywords.as<Dict>()));
    return save_then({maker, Tuple::empty(thread_)}, Op::Reduce);
}

Result<void> Saver::save_construction(Value object, Value callable, const Tuple& arguments) {
    Owned name = options_.protocol >= 2 ? TRY(find_attr(thread_, callable, thread_.name<"__name__">())) : Owned{};
    if (name.is<Str>() && name.as<Str>().equals("__newobj_ex__"))
        return save_new_with_keywords(arguments);
    if (name.is<Str>() && name.as<Str>().equals("__newobj__"))
        return save_new(object, arguments);
    return save_then({callable, arguments}, Op::Reduce);
}

Result<void> Saver::save_reduction(Value object, const Tuple& reduction) {
    if (reduction.size < 2 || reduction.size > 6)
        return cannot_pickle(thread_, "tuple returned by __reduce__ must contain 2 through 6 elements");
    Value parts[] = {None, None, None, None, None, None};
    std::ranges::copy(reduction.values(), parts);
    auto [callable, arguments, state, list_items, dict_items, state_setter] = parts;
    if (!is_callable(thread_, callable))
        return cannot_pickle(thread_, "first item of the tuple returned by __reduce__ must be callable");
    if (!arguments.is<Tuple>())
        return cannot_pickle(thread_, "second item of the tuple returned by __reduce__ must be a tuple");
    constexpr const char* complaint = "{} element of the tuple returned by __reduce__ must be {}, not {}";
    for (auto [items, ordinal] : {std::pair{list_items, "fourth"}, std::pair{dict_items, "fifth"}}) {
        if (!items.is_none() && !type_of(thread_, items).slots.next)
            return cannot_pickle(thread_, complaint, ordinal, "an iterator", TypeName{items});
    }
    if (!state_setter.is_none() && !is_callable(thread_, state_setter))
        return cannot_pickle(thread_, complaint, "sixth", "a function", TypeName{state_setter});

    TRY(save_construction(object, callable, arguments.as<Tuple>()));
    if (!TRY(recall(object, Op::Pop, 1)))
        TRY(remember(object));
    if (!list_items.is_none())
        TRY(save_batches(list_items, Op::Append, Op::Appends));
    if (!dict_items.is_none())
        TRY(save_batches(dict_items, Op::SetItem, Op::SetItems));
    if (state.is_none())
        return {};
    if (state_setter.is_none())
        return save_then({state}, Op::Build);
    TRY(save_then({state_setter, object, state}, Op::Tuple2));
    TRY(out_.write(Op::Reduce));
    return out_.write(Op::Pop);
}

}  // namespace pycore::pickle
