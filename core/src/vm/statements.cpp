// What unpacking, displays, starred calls, f-string fields and `raise` mean.
#include "pycore/attributes.h"
#include "pycore/dict.h"
#include "pycore/exception.h"
#include "pycore/operations.h"
#include "pycore/semantics.h"
#include "pycore/step.h"
#include "vm/tracing.h"

namespace pycore {
namespace {

// As messages name a callee: "module.function()".
Result<Ref<Str>> describe_callee(Thread& thread, Value callee) {
    Owned name = TRY(find_attr(thread, callee, thread.name<"__qualname__">()));
    if (!semantics(thread).has_class_hooks) {
        name = callee.is<Type>() ? Owned{} : TRY(find_attr(thread, callee, thread.name<"__name__">()));
        return name ? format_str(thread, "{}()", StrOf{name}) : format_str(thread, "{} object", TypeName{callee});
    }
    if (!name)
        return to_str(thread, callee);
    Owned module = TRY(find_attr(thread, callee, thread.name<"__module__">()));
    if (!module || module.is_none() || (module.is<Str>() && module.as<Str>().equals("builtins")))
        return format_str(thread, "{}()", StrOf{name});
    return format_str(thread, "{}.{}()", StrOf{module}, StrOf{name});
}

Raised too_few(Thread& thread, Index got, Index before, Index after) {
    if (after < 0)
        return thread.raise(Exc::ValueError, "not enough values to unpack (expected {}, got {})", before, got);
    return thread.raise(Exc::ValueError, "not enough values to unpack (expected at least {}, got {})", before + after,
                        got);
}

}  // namespace

Result<void> unpack(Thread& thread, Value iterable, Owned* items, Index before, Index after) {
    if (!is_iterable(thread, iterable))
        return thread.raise(Exc::TypeError, "cannot unpack non-iterable {} object", TypeName{iterable});
    Owned iterator = TRY(get_iterator(thread, iterable));
    for (Index position = 0; position < before; ++position) {
        items[position] = TRY(next_item(thread, iterator));
        if (!items[position])
            return too_few(thread, position, before, after);
    }
    if (after < 0) {
        if (TRY(next_item(thread, iterator)))
            return thread.raise(Exc::ValueError, "too many values to unpack (expected {})", before);
        return {};
    }
    Ref<List> rest = TRY(List::from_iterable(thread, iterator));
    if (rest->length() < after)
        return too_few(thread, before + rest->length(), before, after);
    for (Index position = after; position > 0; --position)
        items[before + position] = rest->remove_at(rest->length() - 1);
    items[before] = std::move(rest);
    return {};
}

Result<Owned> get_slice(Thread& thread, Value container, Value start, Value stop) {
    auto is_plain = [](Value bound) { return bound.is_small_int() || bound.is_none(); };
    bool is_text = container.is_exact<Str>();
    if (!is_plain(start) || !is_plain(stop) ||
        !(is_text || container.is_exact<List>() || container.is_exact<Tuple>())) {
        if (auto slice_otherwise = semantics(thread).get_slice)
            return slice_otherwise(thread, container, start, stop);
        return get_item(thread, container, make<Slice>(thread, start, stop, None));
    }
    SliceBounds bounds{start.is_none() ? 0 : start.as_small_int(), stop.is_none() ? INT64_MAX : stop.as_small_int(), 1};
    Index count = bounds.clip(is_text ? container.as<Str>().length() : std::ssize(items_of(container)));
    if (is_text)
        return container.as<Str>().substring(thread, bounds.start, bounds.start + count);
    Values items = items_of(container).subspan(bounds.start, count);
    if (container.is<List>())
        return List::from(thread, items);
    if (count == container.as<Tuple>().length())
        return container;
    return Tuple::from(thread, items);
}

Result<Ref<Str>> format_field(Thread& thread, Value value, char conversion, const Str* spec) {
    Owned converted;
    if (conversion != 0) {
        auto convert = conversion == 'r' ? repr : conversion == 'a' ? ascii_repr : to_str;
        converted = TRY(convert(thread, value));
        value = converted;
    }
    if (!spec && value.is_exact<Str>())
        return value.as<Str>();
    if (!spec && !value.is_object())
        return to_str(thread, value);
    return format(thread, value, spec ? *spec : *thread.builtins.empty_str);
}

Result<void> extend_display(Thread& thread, List& list, Value iterable) {
    if (!is_iterable(thread, iterable))
        return thread.raise(Exc::TypeError, "Value after * must be an iterable, not {}", TypeName{iterable});
    return list.extend(thread, iterable);
}

Result<void> update_display(Thread& thread, Dict& dict, Value mapping) {
    if (dict.merge(thread, mapping).ok())
        return {};
    if (thread.catch_exception(Exc::AttributeError))
        return thread.raise(Exc::TypeError, "'{}' object is not a mapping", TypeName{mapping});
    return Raised{};
}

Result<void> merge_keywords(Thread& thread, Dict& keywords, Value mapping, Value callee) {
    if (keywords.merge(thread, mapping, Dict::OnDuplicate::RaiseKeyError).ok())
        return {};
    if (thread.catch_exception(Exc::AttributeError))
        return thread.raise(Exc::TypeError, "{} argument after ** must be a mapping, not {}",
                            *TRY(describe_callee(thread, callee)), TypeName{mapping});
    if (!thread.exception_is(Exc::KeyError) || thread.exception->args->length() != 1)
        return Raised{};
    Ref<Exception> duplicate = thread.take_exception();
    return thread.raise(Exc::TypeError, "{} got multiple values for keyword argument '{}'",
                        *TRY(describe_callee(thread, callee)), StrOf{(*duplicate->args)[0]});
}

Step resolve_spread_call(Thread& thread, Value callee, Value iterable, const Dict* keywords) {
    if (!iterable.is_exact<Tuple>() && !is_iterable(thread, iterable))
        return thread.raise(Exc::TypeError, "{} argument after * must be an iterable, not {}",
                            *TRY(describe_callee(thread, callee)), TypeName{iterable});
    Ref<Tuple> positional = TRY(Tuple::from_iterable(thread, iterable));
    if (is_observed(thread) && monitoring::is_active(thread))
        TRY(monitoring::begin_call(thread, *thread.frame, callee,
                                   positional->length() > 0 ? (*positional)[0] : Value{}));
    if (!keywords || keywords->length() == 0)
        return resolve_call(thread, callee, positional->values());

    Ref<Tuple> names = TRY(Tuple::with_length(thread, keywords->length()));
    Ref<List> values = TRY(List::with_capacity(thread, positional->length() + keywords->length()));
    for (Value value : *positional)
        values->append_reserved(value);
    Owned* name = names->items();
    for (size_t at = 0; const DictEntry* entry = keywords->next(at);) {
        if (!entry->key.is<Str>())
            return thread.raise(Exc::TypeError, "keywords must be strings");
        *name++ = entry->key;
        values->append_reserved(entry->value);
    }
    return resolve_call(thread, callee, {values->items(), positional->values().size(), names.get()});
}

Effect raise_statement(Thread& thread, Value exception, Value cause) {
    if (!exception) {
        Value handled = thread.handled_exception();
        if (!handled.is<Exception>())
            return thread.raise(Exc::RuntimeError, "No active exception to reraise");
        static_cast<void>(thread.restore(handled.as<Exception>()));
        return {StepKind::Reraise, 0};
    }
    Ref<Exception> raised = TRY(to_exception(thread, exception));
    if (cause) {
        if (!cause.is_none() && !cause.is<Exception>() && !is_exception_class(cause))
            return thread.raise(Exc::TypeError, "exception causes must derive from BaseException");
        raised->cause = cause.is_none() ? nullptr : TRY(to_exception(thread, cause));
        raised->suppress_context = true;
    }
    return thread.raise_exception(std::move(raised));
}

Result<bool> matches_handler(Thread& thread, Value exception, Value classes) {
    if (auto matches_otherwise = thread.state<Semantics>().matches_handler)
        return matches_otherwise(thread, exception, classes);
    for (Value each : classes.is<Tuple>() ? classes.as<Tuple>().values() : Values{&classes, 1}) {
        if (!is_exception_class(each))
            return thread.raise(Exc::TypeError,
                                "catching classes that do not inherit from BaseException is not allowed");
    }
    return exception_matches(thread, exception, classes);
}

}  // namespace pycore
