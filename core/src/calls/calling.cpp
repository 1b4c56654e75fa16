// Calling anything from C++.
#include <algorithm>
#include <memory>

#include "calls/binder.h"
#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/dict.h"

namespace pycore {
namespace {

// Room for a call's borrowed arguments: on the stack, unless there are many.
class ArgumentBuffer {
public:
    explicit ArgumentBuffer(size_t count) {
        if (count > std::size(few_)) [[unlikely]]
            many_ = std::make_unique<Value[]>(count);
    }
    Value* data() { return many_ ? many_.get() : few_; }

private:
    Value few_[8];
    std::unique_ptr<Value[]> many_;
};

}  // namespace

size_t Args::keyword_count() const { return names ? names->length() : 0; }

Str& Args::keyword_name(size_t position) const { return (*names)[static_cast<Index>(position)].as<Str>(); }

Result<Owned> call_with(Thread& thread, Value callee, Args args) {
    if (callee.has_kind(Kind::NativeFunction) && !args.names) {
        if (const MethodDef& def = *callee.as<NativeFunction>().def;
            def.takes_exactly(args.count) && !def.signature.has_self) {
            TRY(thread.check_stack());
            return def.thunk(thread, args.values, def);
        }
    }
    auto* slot = type_of(thread, callee).slots.call;
    if (!slot) [[unlikely]]
        return thread.raise(Exc::TypeError, "'{}' object is not callable", TypeName{callee});
    TRY(thread.check_stack());
    return slot(thread, callee, args);
}

Result<Owned> call_with_self(Thread& thread, Value callee, Value self, Args args) {
    if (callee.has_kind(Kind::NativeMethod)) {
        TRY(thread.check_stack());
        return call_native_method(thread, callee.as<NativeFunction>(), self, args);
    }
    size_t total = args.count + args.keyword_count();
    ArgumentBuffer buffer{total + 1};
    Value* values = buffer.data();
    values[0] = self;
#pragma clang loop unroll(disable) vectorize(disable)
    for (size_t position = 0; position < total; ++position)
        values[position + 1] = args[position];
    return call_with(thread, callee, Args{values, args.count + 1, args.names});
}

Result<Owned> call_bound_method(Thread& thread, Value method, Args args) {
    return call_with_self(thread, method.as<BoundMethod>().function, method.as<BoundMethod>().self, args);
}

Result<Owned> call_spread(Thread& thread, Value callee, Values positional, const Dict* keywords) {
    if (!keywords || keywords->length() == 0)
        return call_with(thread, callee, positional);
    // The callee may change the dict, so the values are owned for the length of the call.
    Ref<Tuple> names = TRY(Tuple::with_length(thread, keywords->length()));
    Ref<List> values = TRY(List::with_capacity(thread, std::ssize(positional) + keywords->length()));
    for (Value argument : positional)
        values->append_reserved(argument);
    Owned* name = names->items();
    for (size_t at = 0; const DictEntry* entry = keywords->next(at);) {
        if (!entry->key.is<Str>())
            return thread.raise(Exc::TypeError, "keywords must be strings");
        *name++ = entry->key;
        values->append_reserved(entry->value);
    }
    return call_with(thread, callee, Args{values->values().data(), positional.size(), names.get()});
}

Result<Owned> call_unbound(Thread& thread, Value attribute, Value self, Args args) {
    Owned kept = attribute;  // The call may remove it from its class.
    if (type_of(thread, attribute).has(BindsLikeFunction)) [[likely]]
        return call_with_self(thread, attribute, self, args);
    return call_with(thread, TRY(bind_descriptor(thread, attribute, self, type_of(thread, self))), args);
}

Result<Owned> call_method_with(Thread& thread, Value object, Str& name, Args args) {
    const Type& type = type_of(thread, object);
    if (type.slots.get_attr == object_get_attr) {
        Owned method = type.lookup(thread, name);
        if (method && type_of(thread, method).has(BindsLikeFunction) && !own_attribute(object, name))
            return call_with_self(thread, method, object, args);
    }
    return call_with(thread, TRY(get_attr(thread, object, name)), args);
}

Result<Owned> call_method_with(Thread& thread, Value object, std::string_view name, Args args) {
    return call_method_with(thread, object, *intern(thread, name), args);
}

Result<Ref<Dict>> keywords_to_dict(Thread& thread, Args args) {
    Ref<Dict> keywords = TRY(Dict::with_capacity(thread, static_cast<Index>(args.keyword_count())));
    for (size_t position = 0; position < args.keyword_count(); ++position)
        TRY(keywords->set(thread, args.keyword_name(position), args.keyword_value(position)));
    return keywords;
}

}  // namespace pycore
