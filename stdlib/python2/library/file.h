// The `file` type, over C's streams as in CPython, so that buffering and the order of output are the same.
#pragma once

#include <cstdio>

#include "parts.h"
#include "pycore/streams.h"

namespace pycore::python2 {

struct File : Object {
    static const TypeSpec spec;
    using Closer = int (*)(std::FILE*);

    // Takes over the stream, even if it fails. The closer may be null.
    static Result<Ref<File>> over(Thread& thread, std::FILE* stream, Value name, std::string_view mode, Closer closer);
    static Result<Ref<File>> open(Thread& thread, Value name, std::string_view mode);
    ~File();
    void trace(Tracer& tracer) { tracer(name, mode, encoding, errors); }

    Result<void> write(Thread& thread, std::string_view bytes);
    Result<Ref<Str>> read(Thread& thread, Index limit = -1);  // A negative limit is none.
    Result<Ref<Str>> read_line(Thread& thread, Index limit = -1);
    Result<Ref<Str>> encoded(Thread& thread, const Str& unicode) const;
    void set_buffering(int size);

    std::FILE* stream = nullptr;  // Null once closed.
    Closer closer = nullptr;
    Owned name;
    Owned mode;
    Owned encoding = None;
    Owned errors = None;
    int softspace = 0;
    int users = 0;  // Threads that are in a call on the stream.
    uint8_t newlines_seen = 0;
    bool is_readable = false;
    bool is_writable = false;
    bool is_binary = false;
    bool is_universal = false;
    bool follows_return = false;  // So a line feed is to be skipped.
};

// The mode that fopen() takes for one that open() was given.
Result<std::string> stream_mode(Thread& thread, std::string_view mode);
// Has sys and the core's messages use files.
void set_stream_hooks(Thread& thread);
Result<void> add_file_names(Thread& thread, Module& builtin);

}  // namespace pycore::python2
