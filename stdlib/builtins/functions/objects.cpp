// The functions that ask something of any object.
#include "functions.h"
#include "pycore/frame.h"
#include "pycore/importing.h"

namespace pycore::builtins {
namespace {

// An attribute's name, as a parameter.
struct AttributeName {
    static Result<AttributeName> from_argument(Thread& thread, Value value, Parameter) {
        if (!value.is<Str>())
            return thread.raise(Exc::TypeError, "attribute name must be string, not '{}'", TypeName{value});
        Str& name = value.as<Str>();
        return AttributeName{name.is_interned() ? Ref{name} : intern(thread, name)};
    }
    Ref<Str> text;
};

Result<Owned> builtin_getattr(Thread& thread, Value object, const AttributeName& name, Value fallback) {
    if (!fallback)
        return get_attr(thread, object, *name.text);
    Owned found = TRY(find_attr(thread, object, *name.text));
    return found ? std::move(found) : Owned{fallback};
}

Result<bool> builtin_hasattr(Thread& thread, Value object, const AttributeName& name) {
    return !TRY(find_attr(thread, object, *name.text)).is_empty();
}

Result<void> builtin_setattr(Thread& thread, Value object, const AttributeName& name, Value value) {
    return set_attr(thread, object, *name.text, value);
}

Result<void> builtin_delattr(Thread& thread, Value object, const AttributeName& name) {
    return set_attr(thread, object, *name.text, {});
}

Result<Owned> builtin_id(Thread& thread, Value object) {
    // An unboxed value is its own identity. Its bits are never an address.
    Owned identity = make_int(thread, object.bits());
    TRY(audit(thread, "builtins.id", {identity}));
    return identity;
}

Result<Ref<Str>> builtin_format(Thread& thread, Value value, const Str& spec) { return format(thread, value, spec); }

Result<Frame*> calling_frame(Thread& thread) {
    if (!thread.frame)
        return thread.raise(Exc::SystemError, "frame does not exist");
    return thread.frame;
}

Result<Owned> builtin_globals(Thread& thread) {
    Owned globals = TRY(calling_frame(thread))->globals();
    TRY(complete_namespace(thread, globals.as<Dict>()));
    return globals;
}

Result<Owned> builtin_locals(Thread& thread) {
    Frame& frame = *TRY(calling_frame(thread));
    Owned locals = TRY(frame_locals(thread, frame));
    if (locals == Value{frame.globals()})
        TRY(complete_namespace(thread, frame.globals()));
    return locals;
}

Result<Owned> builtin_vars(Thread& thread, Value object) {
    if (!object)
        return builtin_locals(thread);
    Owned attributes = TRY(find_attr(thread, object, thread.name<"__dict__">()));
    if (!attributes)
        return thread.raise(Exc::TypeError, "vars() argument must have __dict__ attribute");
    return attributes;
}

Result<Ref<List>> builtin_dir(Thread& thread, Value object) {
    Owned names;
    if (!object) {
        names = TRY(call_method(thread, TRY(builtin_locals(thread)), thread.name<"keys">()));
    } else if (Owned method = TRY(find_special(thread, object, thread.name<"__dir__">()))) {
        names = TRY(call(thread, method));
    } else {
        return thread.raise(Exc::TypeError, "object does not provide __dir__");
    }
    Ref<List> sorted = TRY(List::from_iterable(thread, names));
    TRY(sorted->sort(thread));
    return sorted;
}

Result<Ref<Str>> builtin_chr(Thread& thread, Value number) {
    Index code_point = number.is_small_int() ? number.as_small_int() : TRY(to_clamped_index(thread, number));
    if (code_point < 0 || code_point > 0x10ffff)
        return thread.raise(Exc::ValueError, "chr() arg not in range(0x110000)");
    return Str::from_code_point(thread, static_cast<CodePoint>(code_point));
}

Result<Index> builtin_ord(Thread& thread, Value character) {
    Index count = 0;
    if (const Str* text = character.as_if<Str>()) {
        if (count = text->length(); count == 1)
            return (*text)[0];
    } else if (character.is<Bytes>() || character.is<ByteArray>()) {
        std::string_view bytes =
            character.is<Bytes>() ? character.as<Bytes>().view() : character.as<ByteArray>().view();
        if (count = std::ssize(bytes); count == 1)
            return static_cast<uint8_t>(bytes[0]);
    } else {
        return thread.raise(Exc::TypeError, "ord() expected string of length 1, but {} found", TypeName{character});
    }
    return thread.raise(Exc::TypeError, "ord() expected a character, but string of length {} found", count);
}

constexpr MethodDef functions[] = {
    method<"ascii(obj, /)", ascii_repr>("Gives repr(obj), with escapes for all that is not ASCII."),
    method<"callable(obj, /)", is_callable>("Tells whether the object can be called."),
    method<"chr(i, /)", builtin_chr>("Gives the character that has a code point."),
    method<"delattr(obj, name, /)", builtin_delattr>("Deletes an attribute by its name."),
    method<"dir(object=<unset>, /)", builtin_dir>("Lists the object's attributes, or the local names, in order."),
    method<"format(value, format_spec='', /)", builtin_format>("Formats a value through its __format__."),
    method<"getattr(object, name, default=<unset>, /)", builtin_getattr>(
        "Reads an attribute by its name, giving any default if it is absent."),
    method<"globals()", builtin_globals>("Gives the dict of the caller's global variables."),
    method<"hasattr(obj, name, /)", builtin_hasattr>("Tells whether reading the attribute raises no AttributeError."),
    method<"hash(obj, /)", hash>("Gives the object's hash, which equal objects share."),
    method<"id(obj, /)", builtin_id>("Gives an int that no other living object has."),
    method<"isinstance(obj, class_or_tuple, /)", is_instance>(
        "Tells whether the object is an instance of a class, or of any in a tuple or union."),
    method<"issubclass(derived, class_or_tuple, /)", is_subclass>(
        "Tells whether a class derives from another, or from any in a tuple or union."),
    method<"len(obj, /)", length>("Gives the number of items in a container."),
    method<"locals()", builtin_locals>("Gives the caller's local variables: in a function, as a snapshot."),
    method<"ord(c, /)", builtin_ord>("Gives the code point of a character."),
    method<"repr(obj, /)", repr>("Gives the object's text for programmers."),
    method<"setattr(obj, name, value, /)", builtin_setattr>("Sets an attribute by its name."),
    method<"vars(object=<unset>, /)", builtin_vars>("Gives the object's __dict__, or else locals()."),
};

}  // namespace

std::span<const MethodDef> object_functions() { return functions; }

}  // namespace pycore::builtins
