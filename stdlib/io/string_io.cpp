// StringIO.
#include <unistd.h>

#include "newlines.h"

namespace pycore::io {
namespace {

// A str for as long as text is only added at the end, which is usual. After any other change, an array of code points.
class Contents {
public:
    Index length() const { return text_ ? text_->length() : std::ssize(units_); }

    void clear() {
        text_ = nullptr;
        units_ = {};
    }

    Result<Ref<Str>> slice(Thread& thread, Index start, Index stop) const {
        if (text_)
            return text_->substring(thread, start, stop);
        StrBuilder text{thread};
        for (Index at = start; at < stop; ++at)
            TRY(text.append(units_[at]));
        return text.finish();
    }

    Index line_length(Index start, Index stop, Newline newline) const {
        if (text_)
            return io::line_length(*text_, start, stop, newline);
        return io::line_length(std::span{units_}.subspan(start, stop - start), newline);
    }

    Result<void> write(Thread& thread, Index position, const Str& text) {
        if (position == length() && units_.empty()) {
            if (text_)
                return append(thread, text_, text);
            text_ = TRY(text.substring(thread, 0, text.length()));
            return {};
        }
        if (position > INT64_MAX - text.length())
            return thread.raise(Exc::OverflowError, "new buffer size too large");
        TRY(resize(thread, std::max(length(), position + text.length())));
        text.visit([&](auto units) { std::copy(units.begin(), units.end(), units_.begin() + position); });
        return {};
    }

    Result<void> resize(Thread& thread, Index length) {
        if (static_cast<size_t>(length) > units_.capacity())
            TRY(check_allocation(thread, length, 2 * sizeof(CodePoint)));
        if (Ref<Str> text = std::exchange(text_, nullptr))
            text->visit(
                [&](auto units) { units_.assign(units.begin(), units.begin() + std::min(length, text->length())); });
        units_.resize(length);
        return {};
    }

private:
    Ref<Str> text_;
    std::vector<CodePoint> units_;
};

struct StringIO : Object {
    static constexpr const TypeSpec& spec = string_io_spec;

    Contents contents;
    Index position = 0;
    Newline newline = Newline::LineFeed;
    NewlineFilter filter;
    bool is_initialized = false;
    bool is_closed = false;
};

Result<bool> is_closed(Thread& thread, StringIO& self) {
    if (!self.is_initialized)
        return thread.raise(Exc::ValueError, "I/O operation on uninitialized object");
    return self.is_closed;
}

Result<void> check_open(Thread& thread, StringIO& self) {
    return TRY(is_closed(thread, self)) ? thread.raise(Exc::ValueError, "I/O operation on closed file")
                                        : Result<void>{};
}

Result<void> store(Thread& thread, StringIO& self, const Str& given) {
    Ref<Str> text = TRY(is_universal(self.newline) ? self.filter.apply(thread, given, true)
                                                   : expand_newlines(thread, given, self.newline));
    if (text->length() > 0)
        TRY(self.contents.write(thread, self.position, *text));
    self.position += text->length();
    return {};
}

Result<Index> write(Thread& thread, StringIO& self, Value text) {
    if (!text.is<Str>())
        return thread.raise(Exc::TypeError, "string argument expected, got '{}'", TypeName{text});
    TRY(check_open(thread, self));
    TRY(store(thread, self, text.as<Str>()));
    return text.as<Str>().length();
}

Result<void> initialize(Thread& thread, StringIO& self, Value initial, Value given_newline) {
    if (given_newline && !given_newline.is_none() && !given_newline.is<Str>())
        return thread.raise(Exc::TypeError, "newline must be str or None, not {}", TypeName{given_newline});
    std::optional<Newline> newline = given_newline ? parse_newline(given_newline) : Newline::LineFeed;
    if (!newline)
        return thread.raise(Exc::ValueError, "illegal newline value: {}", Repr{given_newline});
    if (!initial.is_none() && !initial.is<Str>())
        return thread.raise(Exc::TypeError, "initial_value must be str or None, not {}", TypeName{initial});
    self.contents.clear();
    self.newline = *newline;
    self.filter = {.translates = newline == Newline::Translated};
    self.position = 0;
    if (!initial.is_none())
        TRY(store(thread, self, initial.as<Str>()));
    self.position = 0;
    self.is_initialized = true;
    self.is_closed = false;
    return {};
}

Result<Ref<Str>> get_value(Thread& thread, StringIO& self) {
    TRY(check_open(thread, self));
    return self.contents.slice(thread, 0, self.contents.length());
}

template <bool StopsAtLineEnd>
Result<Ref<Str>> read(Thread& thread, StringIO& self, Size size) {
    TRY(check_open(thread, self));
    Index start = self.position, count = self.contents.length() - start;
    if (size >= 0)
        count = std::min(count, size.count);
    if (count <= 0)
        return *thread.builtins.empty_str;
    if (Index length = StopsAtLineEnd ? self.contents.line_length(start, start + count, self.newline) : -1; length > 0)
        count = length;
    self.position += count;
    return self.contents.slice(thread, start, self.position);
}

Result<Owned> next_line(Thread& thread, Value self) {
    TRY(check_open(thread, self.as<StringIO>()));
    Owned line = is_native(self.object()) ? Owned{TRY(read<true>(thread, self.as<StringIO>(), {}))}
                                          : TRY(call_method(thread, self, thread.name<"readline">()));
    if (!line.is<Str>())
        return thread.raise(Exc::OSError, "readline() should have returned a str object, not '{}'", TypeName{line});
    return line.as<Str>().length() > 0 ? line : Owned{};
}

Result<Index> tell(Thread& thread, StringIO& self) {
    TRY(check_open(thread, self));
    return self.position;
}

Result<Index> seek(Thread& thread, StringIO& self, Index offset, int whence) {
    TRY(check_open(thread, self));
    if (whence < SEEK_SET || whence > SEEK_END)
        return thread.raise(Exc::ValueError, "Invalid whence ({}, should be 0, 1 or 2)", whence);
    if (offset < 0 && whence == SEEK_SET)
        return thread.raise(Exc::ValueError, "Negative seek position {}", offset);
    if (offset != 0 && whence != SEEK_SET)
        return thread.raise(Exc::OSError, "Can't do nonzero cur-relative seeks");
    return self.position = whence == SEEK_CUR ? self.position : whence == SEEK_END ? self.contents.length() : offset;
}

Result<Index> truncate(Thread& thread, StringIO& self, std::optional<Size> given) {
    TRY(check_open(thread, self));
    Index size = given ? given->count : self.position;
    if (size < 0)
        return thread.raise(Exc::ValueError, "Negative size value {}", size);
    if (size < self.contents.length())
        TRY(self.contents.resize(thread, size));
    return size;
}

void close(Thread&, StringIO& self) {
    self.is_closed = true;
    self.contents.clear();
}

template <bool Answer>
Result<bool> answer_if_open(Thread& thread, StringIO& self) {
    TRY(check_open(thread, self));
    return Answer;
}

Result<Owned> endings_seen(Thread& thread, StringIO& self) {
    TRY(check_open(thread, self));
    return self.filter.endings_seen(thread);
}

Result<Ref<Tuple>> get_state(Thread& thread, StringIO& self) {
    Ref<Str> text = TRY(get_value(thread, self));
    return pack(thread, text, newline_argument(thread, self.newline), self.position,
                TRY(saved_attributes(thread, self)));
}

Result<void> set_state(Thread& thread, StringIO& self, Value given) {
    if (self.is_closed)
        return thread.raise(Exc::ValueError, "I/O operation on closed file");
    const Tuple* state = given.as_if<Tuple>();
    if (!state || state->length() < 4)
        return thread.raise(Exc::TypeError, "{}.__setstate__ argument should be 4-tuple, got {}", TypeName{self},
                            TypeName{given});
    TRY(initialize(thread, self, (*state)[0], (*state)[1]));
    // The saved text has had its line endings changed already.
    self.contents.clear();
    if (const Str* text = (*state)[0].as_if<Str>())
        TRY(self.contents.write(thread, 0, *text));
    self.position = TRY(restored_position(thread, (*state)[2], "third"));
    return restore_attributes(thread, self, (*state)[3], "fourth");
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<StringIO>>(doc::make),
    method<"__init__(self, /, initial_value='', newline=<unset>)", initialize>(
        "Replaces the contents, and moves to the start."),
    method<"close(self, /)", close>(doc::close),
    method<"getvalue(self, /)", get_value>(doc::getvalue),
    method<"read(self, size=-1, /)", read<false>>(doc::read),
    method<"readline(self, size=-1, /)", read<true>>(doc::readline),
    method<"tell(self, /)", tell>(doc::tell),
    method<"truncate(self, pos=None, /)", truncate>(doc::truncate),
    method<"seek(self, pos, whence=0, /)", seek>(doc::seek),
    method<"write(self, s, /)", write>(doc::write),
    method<"seekable(self, /)", answer_if_open<true>>(doc::seekable),
    method<"readable(self, /)", answer_if_open<true>>(doc::readable),
    method<"writable(self, /)", answer_if_open<true>>(doc::writable),
    method<"__getstate__(self, /)", get_state>(doc::getstate),
    method<"__setstate__(self, state, /)", set_state>(doc::setstate),
};

constexpr PropertyDef properties[] = {
    property<is_closed>("closed"),
    property<endings_seen>("newlines"),
    property<answer_if_open<false>>("line_buffering"),
};

}  // namespace

Result<Index> write_to_string_io(Thread& thread, Value stream, Value text) {
    return write(thread, stream.as<StringIO>(), text);
}

constinit const TypeSpec string_io_spec{
    .name = "_io.StringIO",
    .doc = "StringIO(initial_value='', newline='\\n')\n--\n\nA text stream in memory.",
    .layout = &layout_of<StringIO>,
    .base = spec_type<text_base_spec>,
    .flags = Subclassable,
    .methods = methods,
    .properties = properties,
    .slots =
        [](Slots& slots) {
            slots.next = next_line;
            slots.finalize = [](Thread& thread, Value self) {
                return is_native(self.object()) ? Result<void>{} : close_when_finalized(thread, self);
            };
        },
};

}  // namespace pycore::io
