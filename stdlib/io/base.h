// The abstract stream classes, and what the concrete ones share.
#pragma once

#include <algorithm>
#include <array>

#include "pycore/api.h"
#include "pycore/constructors.h"
#include "pycore/system_calls.h"

namespace pycore::io {

inline constexpr Index default_buffer_size = 8192;

extern const TypeSpec io_base_spec;
extern const TypeSpec raw_base_spec;
extern const TypeSpec buffered_base_spec;
extern const TypeSpec text_base_spec;
extern const TypeSpec buffered_pair_spec;
extern const TypeSpec bytes_io_spec;
extern const TypeSpec string_io_spec;

template <const TypeSpec& Spec>
Type& spec_type(Thread& thread) {
    return thread.type(Spec);
}

Result<Type*> unsupported_operation(Thread& thread);  // io.UnsupportedOperation
Raised raise_unsupported_operation(Thread& thread, std::string_view message);

// A size parameter, for which None means -1.
struct Size {
    static Result<Size> from_argument(Thread& thread, Value size, Parameter);
    operator Index() const { return count; }

    Index count = -1;
};

// Whether the object is of a native type itself, so that no class overrides its methods.
inline bool is_native(const Object& object) { return !object.shape->type->has(IsClass); }
// Whether calling this method would reach the native type's own.
inline bool keeps_method(const Object& object, const Str& name) {
    return is_native(object) && !own_attribute(object, name);
}

Result<bool> reports_closed(Thread& thread, Value stream);
Result<void> check_open(Thread& thread, Value stream);
// `ability` is "readable", "writable" or "seekable".
Result<void> check_ability(Thread& thread, Value stream, std::string_view ability);
Result<void> flush(Thread& thread, Value stream);
// _IOBase.close()
Result<void> flush_and_mark_closed(Thread& thread, Value stream);
Result<void> close_when_finalized(Thread& thread, Value self);
// Calls a method again for as long as it raises InterruptedError.
Result<Owned> call_uninterrupted(Thread& thread, Value stream, Str& method, Value argument = {});
// The stream's name for its repr, or empty if it has none or is detached.
Result<Owned> name_of(Thread& thread, Value stream);
// Tells the stream that `source` is being finalized without having been closed.
void warn_unclosed(Thread& thread, Value stream, Value source);
Result<Owned> refuse_pickling(Thread& thread, Value self);
// Done at import, so that a program that rebinds the name does not affect streams.
Result<void> find_memory_view_type(Thread& thread);
Result<Owned> memory_view_of(Thread& thread, Value exporter);
Result<Index> write_to_string_io(Thread& thread, Value stream, Value text);

// Takes the exception of a step that failed, so that another step can run.
template <class T>
Ref<Exception> hold_failure(Thread& thread, const Result<T>& outcome) {
    return outcome.failed() ? thread.take_exception() : nullptr;
}
// Raises the held exception again, or makes it the context of a later one.
Result<void> resume_failure(Thread& thread, Ref<Exception> held, bool later_failed);

template <size_t... Sizes>
consteval auto joined(const MethodDef (&... lists)[Sizes]) {
    std::array<MethodDef, (Sizes + ...)> all{};
    auto next = all.begin();
    ((next = std::copy_n(lists, Sizes, next)), ...);
    return all;
}

// A method and a property that pass on to the stream that Inner(thread, self) gives.
template <FixedString Name, auto Inner>
Result<Owned> forward_call(Thread& thread, Value self) {
    return call_method(thread, TRY(Inner(thread, self)), thread.name<Name>());
}
template <FixedString Name, auto Inner>
Result<Owned> forward_attribute(Thread& thread, Value self) {
    return get_attr(thread, TRY(Inner(thread, self)), thread.name<Name>());
}

// The finalizer sets this before it calls close(), which then warns.
template <class Stream>
void set_finalizing(Thread&, Stream& self, Value value) {
    self.finalizing = value == True;
}
template <class Stream>
constexpr PropertyDef finalizing_property{"_finalizing", nullptr, binding::get_field<&Stream::finalizing>,
                                          binding::set_property<set_finalizing<Stream>>};

// For the __getstate__ and __setstate__ of the in-memory streams: a copy of __dict__, or None.
Result<Owned> saved_attributes(Thread& thread, Value self);
Result<void> restore_attributes(Thread& thread, Value self, Value saved, const char* which_item);
Result<Index> restored_position(Thread& thread, Value saved, const char* which_item);

namespace doc {
inline constexpr const char* make = "Makes a stream that is yet to be initialized.";
inline constexpr const char* close = "Flushes and closes the stream, unless it is closed already.";
inline constexpr const char* flush = "Passes on whatever has been written and is still held.";
inline constexpr const char* detach = "Gives the underlying stream, and leaves this one unusable.";
inline constexpr const char* read = "Reads up to size units, or to the end if size is negative.";
inline constexpr const char* read1 = "Reads up to size bytes, with at most one read of the underlying stream.";
inline constexpr const char* readinto = "Reads into a buffer, and gives the number of bytes.";
inline constexpr const char* readline = "Reads a line, or its first size units.";
inline constexpr const char* readlines = "Reads the remaining lines, stopping once they total more than the hint.";
inline constexpr const char* write = "Writes, and gives the number of units taken.";
inline constexpr const char* writelines = "Writes each item, adding no line endings.";
inline constexpr const char* seek = "Moves relative to the start (0), the position (1) or the end (2).";
inline constexpr const char* tell = "Gives the position.";
inline constexpr const char* truncate = "Cuts the stream at a size, by default the position.";
inline constexpr const char* readable = "Tells whether the stream can be read.";
inline constexpr const char* writable = "Tells whether the stream can be written.";
inline constexpr const char* seekable = "Tells whether the position can be moved.";
inline constexpr const char* fileno = "Gives the file descriptor.";
inline constexpr const char* isatty = "Tells whether the stream is a terminal.";
inline constexpr const char* getvalue = "Gives the whole contents.";
inline constexpr const char* getstate = "Gives the state that pickle saves.";
inline constexpr const char* setstate = "Restores a saved state.";
inline constexpr const char* no_state = "Raises TypeError: an open file cannot be pickled.";
inline constexpr const char* dealloc_warn = "Warns that the file was left open.";
inline constexpr const char* size_of = "Gives the size in bytes, with the buffer.";
}  // namespace doc

}  // namespace pycore::io
