// The layouts of the built-in iterators that a tier steps in line, beside those in sequence.h.
#pragma once

#include "pycore/bytes.h"
#include "pycore/dict.h"
#include "pycore/sequence.h"

namespace pycore {

struct EnumerateLayout : Object {
    EnumerateLayout(Owned source, Owned start) : iterator{std::move(source)}, count{std::move(start)} {}
    void trace(Tracer& tracer) { tracer(iterator); }

    Owned iterator;
    Owned count;
};

struct ZipLayout : Object {
    ZipLayout(Ref<Tuple> sources, bool strict) : iterators{std::move(sources)}, is_strict{strict} {}
    void trace(Tracer& tracer) { tracer(iterators); }

    Ref<Tuple> iterators;
    bool is_strict;
};

// Over a str, bytes or bytearray.
struct StringIteratorLayout : Object {
    explicit StringIteratorLayout(Value iterated) : string{iterated} {}
    void trace(Tracer& tracer) { tracer(string); }

    Owned string;  // Empty once exhausted.
    Index position = 0;
};

// The `next` slot of an iterator over bytes, by which an opcode knows one.
Result<Owned> next_byte(Thread& thread, Value iterator);
// The same in line. Gives empty at the end.
PYCORE_INLINE Value take_byte(StringIteratorLayout& iterator) {
    if (iterator.string && iterator.position < iterator.string.as<Bytes>().length()) [[likely]]
        return Value::small_int(static_cast<uint8_t>(iterator.string.as<Bytes>().data()[iterator.position++]));
    iterator.string = Owned{};
    return {};
}

struct DictCursor {
    Ref<Dict> dict;  // Null once exhausted.
    size_t position;
    Index expected_size;  // -1 once a change of size has been reported, so that it is reported every time.
    Index remaining;
};

struct DictIterator : Object {
    explicit DictIterator(DictCursor start) : cursor{std::move(start)} {}
    void trace(Tracer& tracer) { tracer(cursor.dict); }

    DictCursor cursor;
};

}  // namespace pycore
