#include "pycore/items.h"
#include "pycore/iterator_layouts.h"
#include "strings.h"
#include <algorithm>

namespace pycore::builtins {
namespace {

// The layout of all four types below.
struct StringIterator : StringIteratorLayout {
    explicit StringIterator(Value iterated) : StringIteratorLayout{iterated}, in_text{is_text(iterated)} {}
    bool in_text;
};

Result<Owned> next(Thread& thread, Value value) {
    auto& self = value.as<StringIterator>();
    TextView text = self.string ? view_of(self.string) : TextView{};
    if (self.position >= text.length) [[unlikely]] {
        self.string = {};
        return Owned{};
    }
    CodePoint unit = text[self.position++];
    if (!self.in_text)
        return Value::small_int(unit);
    return unit < 256 ? Ref<Str>{*thread.builtins.latin1_strs[unit]} : Str::from_code_point(thread, unit);
}

Index count_remaining(Thread&, Value value) {
    auto& self = value.as<StringIterator>();
    return self.string ? std::max<Index>(view_of(self.string).length - self.position, 0) : 0;
}

Result<Ref<Tuple>> reduce(Thread& thread, Value value) {
    auto& self = value.as<StringIterator>();
    Owned maker = TRY(find_builtin(thread, thread.name<"iter">()));
    if (self.string)
        return reduce_to_call(thread, maker, self.string, Value::small_int(self.position));
    return reduce_to_call(thread, maker,
                          self.in_text ? Value{*thread.builtins.empty_str} : *thread.builtins.empty_tuple);
}

void set_position(Thread&, Value value, Index position) {
    if (auto& self = value.as<StringIterator>(); self.string)
        self.position = std::clamp<Index>(position, 0, view_of(self.string).length);
}

constexpr MethodDef methods[] = {
    method<"__length_hint__(self, /)", count_remaining>("Gives the number of items left."),
    method<"__reduce__(self, /)", reduce>("Says how to pickle the iterator."),
    method<"__setstate__(self, state, /)", set_position>("Restores the position, when unpickling."),
};

template <auto Next = next>
constexpr TypeSpec iterator_named(const char* name) {
    return {.name = name, .layout = &layout_of<StringIterator>, .methods = methods, .slots = [](Slots& slots) {
                slots.iter = iterate_self;
                slots.next = Next;
            }};
}

constinit const TypeSpec ascii_iterator = iterator_named("str_ascii_iterator");
constinit const TypeSpec str_iterator = iterator_named("str_iterator");
constinit const TypeSpec bytes_iterator = iterator_named<next_byte>("bytes_iterator");
constinit const TypeSpec bytearray_iterator = iterator_named("bytearray_iterator");

}  // namespace

Result<Owned> iterate_string(Thread& thread, Value self) {
    const TypeSpec& spec = is_text(self)      ? (self.as<Str>().is_ascii() ? ascii_iterator : str_iterator)
                           : self.is<Bytes>() ? bytes_iterator
                                              : bytearray_iterator;
    return make_as<StringIterator>(thread, thread.type(spec), self);
}

}  // namespace pycore::builtins
