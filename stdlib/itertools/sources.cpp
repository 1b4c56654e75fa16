// The tools that can go on for ever: count, cycle and repeat.
#include <algorithm>

#include "pycore/arithmetic.h"
#include "tools.h"

namespace pycore::itertools {
namespace {

struct Count : Object {
    static const TypeSpec spec;

    Count(Owned start, Owned stride) : current{std::move(start)}, step{std::move(stride)} {}
    void trace(Tracer& tracer) { tracer(current, step); }

    static Result<Owned> create(Thread& thread, Type& cls, Value start, Value step) {
        if (!is_number(thread, start) || !is_number(thread, step))
            return thread.raise(Exc::TypeError, "a number is required");
        Ref<Count> count = make_as<Count>(thread, cls, start, step);
        if (Index first = 0; count->steps_by_one() && is_int(start) && int_fits(start, first))
            count->current = make_int(thread, first);
        return count;
    }

    bool steps_by_one() const { return is_int(step) && int_compare(step, Value::small_int(1)) == 0; }

    Result<Owned> next(Thread& thread) {
        if (current.is_small_int() && step.is_small_int()) [[likely]]
            return std::exchange(current, make_int(thread, current.as_small_int() + step.as_small_int()));
        Owned item = current;
        current = TRY(binary(thread, BinaryOp::Add, item, step));
        return item;
    }

    static Result<Ref<Str>> repr(Thread& thread, Value self) {
        const Count& count = self.as<Count>();
        Owned current = count.current;
        Ref<Str> name = type_of(thread, self).name;
        if (count.steps_by_one())
            return format_str(thread, "{}({})", *name, Repr{current});
        return format_str(thread, "{}({}, {})", *name, Repr{current}, Repr{count.step});
    }

    Owned reduce(Thread& thread) const {
        return reduction(thread, *this, steps_by_one() ? pack(thread, current) : pack(thread, current, step));
    }

    Owned current;
    Owned step;
};

constexpr MethodDef count_methods[] = {method<"__new__(cls, /, start=0, step=1)", Count::create>(new_doc),
                                       reduce_method<Count>};
constinit const TypeSpec Count::spec = tool_spec<Count>(
    "itertools.count", count_methods, "count(start=0, step=1)\n--\n\nYields start, start + step, and so on.");

struct Cycle : Object {
    static const TypeSpec spec;

    Cycle(Owned source, Ref<List> seen) : iterator{std::move(source)}, saved{std::move(seen)} {}
    void trace(Tracer& tracer) { tracer(iterator, saved); }

    static Result<Owned> create(Thread& thread, Type& cls, Args args) {
        TRY(check_new_arguments(thread, thread.type<Cycle>(), cls, args, 1, 1));
        return make_as<Cycle>(thread, cls, TRY(get_iterator(thread, args[0])), make<List>(thread));
    }

    Result<Owned> next(Thread& thread) {
        if (iterator) {
            if (Owned item = TRY(draw(thread, Owned{iterator}))) {
                if (!has_saved_all)
                    TRY(saved->append(thread, item));
                return item;
            }
            iterator = Owned{};
        }
        if (position >= saved->size)
            position = 0;
        return saved->size > 0 ? (*saved)[position++] : Value{};
    }

    Owned reduce(Thread& thread) const {
        if (iterator)
            return reduction(thread, *this, pack(thread, iterator), pack(thread, saved, has_saved_all));
        Ref<ListIterator> rest = make<ListIterator>(thread, saved);
        rest->position = position < saved->size ? position : 0;
        return reduction(thread, *this, pack(thread, rest), pack(thread, saved, true));
    }

    Result<void> restore(Thread& thread, Value state) {
        Values parts = TRY(unpack_state(thread, state, 2, 2));
        if (!parts[0].is<List>())
            return thread.raise(Exc::TypeError, "argument 1 must be list, not {}", TypeName{parts[0]});
        has_saved_all = TRY(to_index(thread, parts[1])) != 0;
        position = 0;
        saved = parts[0].as<List>();
        return {};
    }

    Owned iterator;  // Empty once exhausted.
    Ref<List> saved;
    Index position = 0;
    bool has_saved_all = false;
};

constexpr MethodDef cycle_methods[] = {positional_new<Cycle>, reduce_method<Cycle>, setstate_method<Cycle>};
constinit const TypeSpec Cycle::spec =
    tool_spec<Cycle>("itertools.cycle", cycle_methods, "cycle(iterable, /)\n--\n\nYields the items, over and over.");

struct Repeat : Object {
    static const TypeSpec spec;
    static constexpr Index endless = -1;

    Repeat(Owned object, Index times) : item{std::move(object)}, remaining{times} {}
    void trace(Tracer& tracer) { tracer(item); }

    static Result<Owned> create(Thread& thread, Type& cls, Value object, Value times) {
        return make_as<Repeat>(thread, cls, object,
                               times ? std::max<Index>(TRY(convert<Index>(thread, times, {})), 0) : endless);
    }

    Result<Owned> next(Thread& thread) {
        if (remaining > 0)
            --remaining;
        else if (remaining == 0)
            return Owned{};
        TRY(thread.poll());
        return item;
    }

    static Result<Index> length_hint(Thread& thread, const Repeat& self) {
        if (self.remaining == endless)
            return thread.raise(Exc::TypeError, "len() of unsized object");
        return self.remaining;
    }

    static Result<Ref<Str>> repr(Thread& thread, Value self) {
        const Repeat& repeat = self.as<Repeat>();
        Ref<Str> name = type_of(thread, self).name;
        if (repeat.remaining == endless)
            return format_str(thread, "{}({})", *name, Repr{repeat.item});
        return format_str(thread, "{}({}, {})", *name, Repr{repeat.item}, repeat.remaining);
    }

    Owned reduce(Thread& thread) const {
        return reduction(thread, *this, remaining == endless ? pack(thread, item) : pack(thread, item, remaining));
    }

    Owned item;
    Index remaining;
};

constexpr MethodDef repeat_methods[] = {
    method<"__new__(cls, /, object, times=<unset>)", Repeat::create>(new_doc),
    method<"__length_hint__(self, /)", Repeat::length_hint>(length_hint_doc),
    reduce_method<Repeat>,
};
constinit const TypeSpec Repeat::spec = tool_spec<Repeat>(
    "itertools.repeat", repeat_methods, "repeat(object[, times])\n\nYields the object that many times, or for ever.");

}  // namespace

Result<void> add_sources(Thread& thread, Module& module) { return add_tools<Count, Cycle, Repeat>(thread, module); }

}  // namespace pycore::itertools
