// Displays, comprehensions, f-strings and function definitions.
#include "control.h"
#include "gathered.h"
#include "pycore/set.h"
#include "pycore/tuple_building.h"

namespace pycore::handlers {
namespace {

PYCORE_INLINE Step build_tuple(Thread& thread, Sources items) {
    if (items.count == 0)
        return Tuple::empty(thread);
    Ref<Tuple> tuple = Ref<Tuple>::adopt(TRY(allocate_tuple(thread, static_cast<Index>(items.count))));
#pragma clang loop unroll(disable)
    for (size_t position = 0; position < items.count; ++position)
        new (tuple->items() + position) Owned{items.take(position)};
    return tuple;
}

PYCORE_INLINE Step build_list(Thread& thread, Sources items) {
    if (items.count == 0)
        return make<List>(thread);
    Ref<List> list = TRY(List::with_capacity(thread, static_cast<Index>(items.count)));
#pragma clang loop unroll(disable)
    for (size_t position = 0; position < items.count; ++position)
        list->append_reserved(items.take(position));
    return list;
}

Step build_set(Thread& thread, Sources items) {
    Ref<Set> set = make<Set>(thread);
    for (size_t position = 0; position < items.count; ++position)
        TRY(set->add(thread, items.take(position)));
    return set;
}

Step build_dict(Thread& thread, Sources items) {
    if (items.count == 0)
        return make<Dict>(thread);
    Ref<Dict> dict = TRY(Dict::with_capacity(thread, static_cast<Index>(items.count / 2)));
    for (size_t position = 0; position + 1 < items.count; position += 2) {
        Owned key = items.take(position);
        TRY(dict->set(thread, key, items.take(position + 1)));
    }
    return dict;
}

Step build_string(Thread& thread, Sources parts) {
    Ref<Str> text = TRY(join(thread, *thread.builtins.empty_str, {Gathered{parts}.data(), parts.count}));
    parts.release();
    return text;
}

Step build_slice(Thread& thread, Value start, Value stop, Value step) { return make<Slice>(thread, start, stop, step); }

PYCORE_INLINE Effect list_append(Thread& thread, List& list, Owned item) {
    return list.append(thread, std::move(item));
}
Effect list_extend(Thread& thread, List& list, Value iterable) { return extend_display(thread, list, iterable); }
Effect set_add(Thread& thread, Set& set, Value item) { return set.add(thread, item); }
Effect set_update(Thread& thread, Set& set, Value iterable) { return set.update(thread, iterable); }
Effect dict_add(Thread& thread, Dict& dict, Value key, Value value) { return dict.set(thread, key, value); }
Effect dict_update(Thread& thread, Dict& dict, Value mapping) { return update_display(thread, dict, mapping); }
Effect dict_merge(Thread& thread, Value callee, Dict& dict, Value mapping) {
    return merge_keywords(thread, dict, mapping, callee);
}

Step format_plain(Thread& thread, Value value, Immediate conversion) {
    return format_field(thread, value, static_cast<char>(conversion), nullptr);
}
Step format_with_spec(Thread& thread, Value value, Value spec, Immediate conversion) {
    return spec.is<Str>() ? format_field(thread, value, static_cast<char>(conversion), &spec.as<Str>()) : Step::miss();
}

Step make_function(Thread& thread, Frame& frame, Constant code, Immediate which, Sources parts) {
    if (!code.is<Code>() || static_cast<size_t>(__builtin_popcount(which)) != parts.count)
        return Step::miss();
    Ref<Function> function = TRY(Function::create(thread, code.as<Code>(), frame.globals()));
    size_t next = 0;
    auto take = [&]<class T>(ir::FunctionPart part, Ref<T>& field) {
        if ((which & part) && parts[next++].is<T>())
            field = parts.take(next - 1).cast<T>();
    };
    Ref<Tuple> annotations;
    take(ir::Defaults, function->defaults);
    take(ir::KeywordDefaults, function->keyword_defaults);
    take(ir::Annotations, annotations);
    take(ir::Closure, function->closure);
    function->annotations = std::move(annotations);
    return function;
}

constexpr Opcode builder_opcodes[] = {
    opcode<build_tuple>("BUILD_TUPLE", "items", "Makes a tuple."),
    opcode<build_list>("BUILD_LIST", "items", "Makes a list."),
    opcode<build_set>("BUILD_SET", "items", "Makes a set."),
    opcode<build_dict>("BUILD_DICT", "keys and values", "Makes a dict."),
    opcode<build_string>("BUILD_STRING", "parts", "Joins the parts of an f-string."),
    opcode<build_slice>("BUILD_SLICE", "start, stop, step", "Makes a slice."),
    opcode<list_append>("LIST_APPEND", "list, item", "Adds to a list that is being built."),
    opcode<list_extend>("LIST_EXTEND", "list, iterable", "Adds a starred item to a list."),
    opcode<set_add>("SET_ADD", "set, item", "Adds to a set that is being built."),
    opcode<set_update>("SET_UPDATE", "set, iterable", "Adds a starred item to a set."),
    opcode<dict_add>("DICT_ADD", "dict, key, value", "Adds to a dict that is being built."),
    opcode<dict_update>("DICT_UPDATE", "dict, mapping", "Adds a ** item to a dict."),
    opcode<dict_merge>("DICT_MERGE", "callee, dict, mapping", "Adds a ** argument to a call's keywords."),
    opcode<format_plain>("FORMAT", "value, conversion", "Formats a field of an f-string."),
    opcode<format_with_spec>("FORMAT_WITH_SPEC", "value, spec, conversion", "FORMAT with a format spec."),
    opcode<make_function>("MAKE_FUNCTION", "code, which parts, parts", "Makes a function."),
};

}  // namespace

constexpr Family builder_family{builder_opcodes};

}  // namespace pycore::handlers
