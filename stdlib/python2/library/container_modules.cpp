// 2.7's modules for containers, iterators and functions.
#include "parts.h"
#include "pycore/catalog.h"
#include "pycore/classes.h"
#include "pycore/files.h"

namespace pycore::python2 {
namespace {

// Python 3's built-in names, among which are the iterators that 2.7 keeps in itertools.
Result<Ref<Module>> newer_builtins(Thread& thread) {
    Ref<Module> module = TRY(Module::create(thread, thread.name<"future_builtins">()));
    TRY(initialize_as_bundled(thread, *module, "builtins"));
    return module;
}

Result<Owned> tuple_of_arguments(Thread& thread, Args items) { return Tuple::from(thread, items.positional()); }
constexpr MethodDef tuple_of_arguments_def = method<"pack(*items)", tuple_of_arguments>("Gives its arguments.");

// imap(None, ...) gives tuples.
Result<Owned> mapping_none_to_tuples(const WrappedCall& call) {
    Args given = call.rest();
    if (given.count == 0 || !given[0].is_none() || given.names)
        return call.proceed();
    Owned packer = NativeFunction::create(call.thread, tuple_of_arguments_def, None);
    std::vector<Value> changed{given.begin(), given.end()};
    changed[0] = packer;
    return call.proceed_with_rest(Args{changed});
}

Result<void> initialize_itertools(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "itertools",
              "chain combinations combinations_with_replacement compress count cycle dropwhile groupby "
              "ifilterfalse=filterfalse islice izip_longest=zip_longest permutations product repeat starmap takewhile "
              "tee"));
    Ref<Module> builtins = TRY(newer_builtins(thread));
    for (std::string name : {"filter", "map", "zip"})
        TRY(module.add(thread, "i" + name, *TRY(type_in(thread, *builtins, name))));
    for (std::string name : {"ifilter", "ifilterfalse", "imap", "izip", "izip_longest"})
        rename_type(thread, *TRY(type_in(thread, module, name)), "itertools." + name);
    return wrap(thread, *TRY(type_in(thread, module, "imap")), "__new__", mapping_none_to_tuples);
}

Result<void> initialize_future_builtins(Thread& thread, Module& module) {
    TRY(import_module(thread, "itertools"));
    return adapt(thread, module, "builtins", "ascii filter hex map oct zip");
}

// Found only where there is no Lib, so that future statements work there too.
Result<void> initialize_future(Thread& thread, Module& module) {
    constexpr Module::IntConstant features[] = {{"nested_scopes", 0x10},      {"generators", 0},
                                                {"division", 0x2000},         {"absolute_import", 0x4000},
                                                {"with_statement", 0x8000},   {"print_function", 0x10000},
                                                {"unicode_literals", 0x20000}};
    for (auto [name, flag] : features) {
        Owned feature = make_namespace(thread);
        TRY(set_attr(thread, feature, "compiler_flag", Value::small_int(flag)));
        TRY(module.add(thread, name, feature));
    }
    return {};
}

Result<Owned> slice_of(Thread& thread, Value sequence, Index start, Index stop) {
    return semantics(thread).get_slice(thread, sequence, make_int(thread, start), make_int(thread, stop));
}

Result<void> assign_slice(Thread& thread, Value sequence, Index start, Index stop, Value items) {
    return set_simple_slice(thread, sequence, make_int(thread, start), make_int(thread, stop), items);
}

Result<void> delete_slice(Thread& thread, Value sequence, Index start, Index stop) {
    return assign_slice(thread, sequence, start, stop, {});
}

template <bool InPlace>
Result<Owned> repeat(Thread& thread, Value sequence, Index count) {
    const Slots& slots = type_of(thread, sequence).slots;
    if (!slots.repeat && !slots.get_item)
        return thread.raise(Exc::TypeError, "'{}' object can't be repeated", TypeName{sequence});
    return (InPlace ? in_place : binary)(thread, BinaryOp::Multiply, sequence, make_int(thread, count));
}

template <bool InPlace>
Result<Owned> divide(Thread& thread, Value left, Value right) {
    return (InPlace ? in_place : binary)(thread, BinaryOp::ClassicDivide, left, right);
}

Result<bool> has_items(Thread& thread, Value value) {
    if (type_of(thread, value).has(HasOwnModel))
        return static_cast<bool>(TRY(find_attr(thread, value, thread.name<"__getitem__">())));
    return type_of(thread, value).slots.get_item != nullptr;
}

Result<bool> is_sequence(Thread& thread, Value value) { return !value.is<Dict>() && TRY(has_items(thread, value)); }

Result<bool> is_mapping(Thread& thread, Value value) {
    const Type& type = type_of(thread, value);
    bool is_native = !type.has(IsClass) && !type.has(HasOwnModel);
    bool has_slices = type.lookup(thread, thread.name<"__getslice__">()) && !type.has(HasOwnModel);
    return TRY(has_items(thread, value)) && !has_slices && (!is_native || type.has(IsMapping) || value.is<Dict>());
}

bool is_number(Thread& thread, Value value) {
    const Type& type = type_of(thread, value);
    return type.slots.to_int || type.slots.to_float || value.is<Complex>() || type.has(HasOwnModel);
}

constexpr MethodDef operator_functions[] = {
    method<"div(a, b, /)", divide<false>>("Gives a / b, with classic division."),
    method<"idiv(a, b, /)", divide<true>>("Gives a /= b, with classic division."),
    method<"getslice(a, b, c, /)", slice_of>("Gives a[b:c]."),
    method<"setslice(a, b, c, d, /)", assign_slice>("Does a[b:c] = d."),
    method<"delslice(a, b, c, /)", delete_slice>("Does del a[b:c]."),
    method<"repeat(a, b, /)", repeat<false>>("Gives a * b, for a sequence and an int."),
    method<"irepeat(a, b, /)", repeat<true>>("Gives a *= b, for a sequence and an int."),
    method<"isCallable(a, /)", is_callable>("Whether a can be called."),
    method<"isSequenceType(a, /)", is_sequence>("Whether a has items by position."),
    method<"isMappingType(a, /)", is_mapping>("Whether a has items by key."),
    method<"isNumberType(a, /)", is_number>("Whether a is a number."),
};

Result<void> initialize_operator(Thread& thread, Module& module) {
    constexpr std::string_view operators =
        "abs add and_ concat contains delitem eq floordiv ge getitem gt iadd iand iconcat ifloordiv ilshift imod imul "
        "index inv invert ior ipow irshift isub itruediv ixor le lshift lt mod mul ne neg not_ or_ pos pow rshift "
        "setitem sub truediv xor ";
    TRY(adapt(thread, module, "_operator",
              std::string{operators} + "_compare_digest attrgetter countOf indexOf is_ is_not itemgetter methodcaller "
                                       "sequenceIncludes=contains truth"));
    std::string special = std::string{operators} + "delslice div getslice idiv irepeat repeat setslice";
    for (std::string_view name : files::split(special, ' '))
        TRY(alias(thread, module, "__" + std::string{name} + (name.ends_with('_') ? "_" : "__"), name));
    return {};
}

Result<void> initialize_collections(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "_collections", "defaultdict deque"));
    Type& deque = *TRY(type_in(thread, module, "deque"));
    deque.slots.concat = nullptr;
    deque.slots.repeat = deque.slots.repeat_in_place = nullptr;
    TRY(remove_names(thread, deque, "__add__ __imul__ __mul__ __rmul__ index insert"));
    Type& default_dict = *TRY(type_in(thread, module, "defaultdict"));
    default_dict.slots.set_both(BinaryOp::Or, nullptr);
    return remove_names(thread, default_dict, "__or__ __ror__");
}

Result<void> initialize_functools(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "_functools", "partial reduce"));
    Type& partial = *TRY(type_in(thread, module, "partial"));
    partial.slots.descriptor_get = nullptr;
    partial.slots.repr = thread.type(Kind::Object).slots.repr;
    return remove_names(thread, partial, "__get__ __repr__");
}

// CPython 2.7 would order such items by __le__, where the bundled heap would go by their addresses.
Result<void> check_heap_item(Thread& thread, Value item) {
    const Type& type = type_of(thread, item);
    if ((type.has(IsClass) || type.has(HasOwnModel)) && !type.lookup(thread, thread.name<"__lt__">()) &&
        !type.lookup(thread, thread.name<"__cmp__">()) && type.lookup(thread, thread.name<"__le__">()))
        return thread.raise(Exc::NotImplementedError,
                            "pycore's 2.7 dialect does not support heaps that are ordered by __le__ alone");
    return {};
}

Result<void> initialize_heapq(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "_heapq", "heap*"));
    return wrap(thread, module, "heapify heappush", [](const WrappedCall& call) -> Result<Owned> {
        if (const List* heap = call[0].as_if<List>(); heap && heap->length() > 0)
            TRY(check_heap_item(call.thread, (*heap)[0]));
        return call.proceed();
    });
}

Result<void> initialize_array(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "array", "ArrayType _array_reconstructor array"));
    Type& array = *TRY(type_in(thread, module, "array"));

    for (auto [older, newer] :
         {std::pair{"tostring", "tobytes"}, {"fromstring", "frombytes"}, {"read", "fromfile"}, {"write", "tofile"}})
        TRY(alias(thread, array, older, newer));
    return remove_names(thread, array, "clear frombytes tobytes");
}

constexpr ModuleSpec modules[] = {
    {.name = "itertools", .initialize = initialize_itertools},
    {.name = "future_builtins", .initialize = initialize_future_builtins},
    {.name = "__future__", .doc = "The features of future statements.", .initialize = initialize_future},
    {.name = "operator", .functions = operator_functions, .initialize = initialize_operator},
    {.name = "_collections", .initialize = initialize_collections},
    {.name = "_functools", .initialize = initialize_functools},
    {.name = "array", .initialize = initialize_array},
    {.name = "_heapq", .initialize = initialize_heapq},
    {.name = "_bisect",
     .initialize = adapt_plainly<"_bisect", "bisect_* insort_* bisect=bisect_right insort=insort_right">},
    {.name = "_weakref", .initialize = adapt_plainly<"_weakref", "*">},
};

}  // namespace

std::span<const ModuleSpec> container_modules() { return modules; }

}  // namespace pycore::python2
