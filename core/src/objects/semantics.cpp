#include "pycore/semantics.h"

#include <cstring>

#include "objects/special_methods.h"
#include "pycore/arithmetic.h"
#include "pycore/text_view.h"

namespace pycore {
namespace {

// Nothing else can see an object that has one owner, so it can change its type.
bool retype(Object& object, const Type& type) {
    if (object.refcount != 1 || object.exact_kind == Kind::Native)
        return false;
    object.shape = type.instance_shape;
    object.exact_kind = Kind::Native;
    return true;
}

void use_strs_as_bytes(Thread& thread) {
    Type& str = thread.type(Kind::Str);
    str.flags |= HoldsBytes;
    // What is made as Bytes is then a valid Str, if one that is not known to be ASCII.
    str.instance_shape->new_header.spare = 1;
    thread.builtins.types[static_cast<size_t>(Kind::Bytes)] = &str;
    thread.builtins.shapes[static_cast<size_t>(Kind::Bytes)] = str.instance_shape;
}

}  // namespace

const Semantics& semantics(Thread& thread) { return thread.state<Semantics>(); }

Result<void> use_semantics(Thread& thread, const Semantics& chosen) {
    Semantics& current = thread.state<Semantics>();
    bool renames = chosen.rename != current.rename;
    current = chosen;
    for (Type* wide : {chosen.wide_int, chosen.wide_str}) {
        if (wide)
            wide->flags |= IsWide;
    }
    if (chosen.wide_str)
        use_strs_as_bytes(thread);
    return renames ? rename_special_methods(thread) : Result<void>{};
}

std::string_view dialect_name(Thread& thread, std::string_view name) {
    auto rename = semantics(thread).rename;
    return rename ? rename(name) : name;
}

Result<Ref<Str>> str_as(Thread& thread, Type& type, const Str& text) {
    auto& copy = static_cast<Str&>(*TRY(allocate_variable(thread, *type.instance_shape, text.byte_size())));
    copy.spare = text.spare & ~Str::interned_bit;
    copy.size = text.size;
    copy.cached_hash = text.cached_hash;
    std::memcpy(copy.data(), text.data(), text.byte_size() - sizeof(Str));
    return Ref<Str>::adopt(&copy);
}

Result<Ref<Str>> as_wide_str(Thread& thread, Ref<Str> text) {
    Type* wide = semantics(thread).wide_str;
    if (!wide || text->shape->type == wide)
        return text;
    if (!text->is_ascii() && text->width() == 1 && ascii_prefix(text->bytes()) == text->bytes().size())
        text->spare |= Str::ascii_bit;
    if (!text->is_interned() && retype(*text, *wide))
        return text;
    return str_as(thread, *wide, *text);
}

Result<Owned> as_wide_int(Thread& thread, Owned number) {
    Type* wide = semantics(thread).wide_int;
    if (!wide || (number.is_object() && (number.object().shape->type == wide || retype(number.object(), *wide))))
        return number;
    return int_as(thread, *wide, number);
}

}  // namespace pycore
