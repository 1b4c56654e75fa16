// The _io module, with open() and the standard streams.
#include <fcntl.h>
#include <unistd.h>

#include "pycore/arithmetic.h"
#include "pycore/codecs.h"
#include "pycore/interpreter.h"
#include "pycore/streams.h"
#include "text_io.h"

namespace pycore::io {
namespace {

struct OpenMode {
    static Result<OpenMode> parse(Thread& thread, const Str& given) {
        OpenMode mode{TRY(convert_string(thread, given, {}))};
        for (size_t at = 0; at < mode.letters.size(); ++at) {
            if (std::string_view{"xrwa+tb"}.find(mode.letters[at]) == std::string::npos ||
                mode.letters.find(mode.letters[at]) < at)
                return thread.raise(Exc::ValueError, "invalid mode: '{}'", given);
        }
        if (mode.has('t') && mode.has('b'))
            return thread.raise(Exc::ValueError, "can't have text and binary mode at once");
        if (mode.has('x') + mode.has('r') + mode.has('w') + mode.has('a') > 1)
            return thread.raise(Exc::ValueError, "must have exactly one of create/read/write/append mode");
        return mode;
    }

    bool has(char letter) const { return letters.find(letter) != std::string::npos; }

    std::string raw_letters() const {
        std::string kept;
        for (char letter : std::string_view{"xrwa+"})
            kept.append(has(letter), letter);
        return kept;
    }

    std::string letters;
};

Result<Ref<Buffered>> make_buffered(Thread& thread, Value raw, Index size, bool for_reading, bool for_writing) {
    const TypeSpec& spec = !for_writing  ? buffered_reader_spec
                           : for_reading ? buffered_random_spec
                                         : buffered_writer_spec;
    Ref<Buffered> stream = make_as<Buffered>(thread, thread.type(spec));
    TRY(stream->attach(thread, raw, size, for_reading, for_writing));
    return stream;
}

struct Layering {
    const Str& given_mode;
    bool is_binary;
    Index buffering;
    Owned encoding;
    Owned errors;
    Owned newline;
};

// `stream` starts as the raw file, and is always the outermost layer so far.
Result<void> add_layers(Thread& thread, Owned& stream, const Layering& how) {
    Ref<FileIO> raw = stream.as<FileIO>();
    if (how.buffering == 0)
        return how.is_binary ? Result<void>{} : thread.raise(Exc::ValueError, "can't have unbuffered text I/O");
    bool by_line = !how.is_binary && (how.buffering == 1 || (how.buffering < 0 && isatty(raw->descriptor)));
    stream = TRY(
        make_buffered(thread, raw, how.buffering > 1 ? how.buffering : raw->block_size, raw->readable, raw->writable));
    if (how.is_binary)
        return {};
    stream = TRY(
        call(thread, thread.type<TextIO>(), stream, how.encoding, how.errors, how.newline, Value::boolean(by_line)));
    return set_attr(thread, stream, thread.name<"mode">(), how.given_mode);
}

Owned text_or_none(const Str* text) { return text ? Value{*text} : None; }

Result<Owned> open(Thread& thread, Value file, const Str& given_mode, int buffering, const Str* encoding,
                   const Str* errors, const Str* newline, bool closes, Value opener) {
    Owned path = is_number(thread, file) ? Owned{file} : TRY(fspath(thread, file));
    OpenMode mode = TRY(OpenMode::parse(thread, given_mode));
    if (mode.has('b') && (encoding || errors || newline))
        return thread.raise(Exc::ValueError, "binary mode doesn't take {} argument",
                            encoding ? "an encoding"
                            : errors ? "an errors"
                                     : "a newline");
    if (mode.has('b') && buffering == 1)
        TRY(warn(thread, Exc::RuntimeWarning,
                 "line buffering (buffering=1) isn't supported in binary mode, the default buffer size will be used"));
    Owned stream = TRY(call(thread, thread.type<FileIO>(), path, Str::from(thread, mode.raw_letters()),
                            Value::boolean(closes), opener));
    Layering how{given_mode,           mode.has('b'),        buffering, text_or_none(encoding),
                 text_or_none(errors), text_or_none(newline)};
    if (Ref<Exception> failure = hold_failure(thread, add_layers(thread, stream, how)))
        TRY(resume_failure(thread, failure, call_method(thread, stream, thread.name<"close">()).failed()));
    return stream;
}

Result<Owned> open_code(Thread& thread, const Str& path) {
    return open(thread, path, thread.name<"rb">(), -1, nullptr, nullptr, nullptr, true, None);
}

Result<Owned> text_encoding(Thread& thread, Value encoding, int stack_level) {
    if (!encoding.is_none())
        return encoding;
    const Options& options = thread.interpreter.options();
    if (options.warns_default_encoding)
        TRY(warn(thread, Exc::EncodingWarning, "'encoding' argument not specified", stack_level));
    return Str::from(thread, options.utf8_mode ? "utf-8" : "locale");
}

Result<Owned> open_standard(Thread& thread, const StandardStream& wanted) {
    constexpr const char* names[] = {"<stdin>", "<stdout>", "<stderr>"};
    if (fcntl(wanted.descriptor, F_GETFD) < 0)
        return None;
    Ref<FileIO> raw = make<FileIO>(thread);
    raw->descriptor = wanted.descriptor;
    raw->readable = wanted.descriptor == STDIN_FILENO;
    raw->writable = !raw->readable;
    raw->closes_descriptor = false;
    // The usual st_blksize. It is less than a chunk of text, so a chunk that a closed pipe refuses is not tried again.
    constexpr Index output_block_size = 4096;
    raw->block_size = raw->readable ? default_buffer_size : output_block_size;
    TRY(set_attr(thread, raw, thread.name<"name">(), Str::from(thread, names[wanted.descriptor])));

    Owned buffer = raw;
    if (!wanted.unbuffered || raw->readable)
        buffer = TRY(make_buffered(thread, raw, raw->block_size, raw->readable, raw->writable));
    Ref<TextIO> stream = make<TextIO>(thread);
    TRY(stream->attach(
        thread, buffer,
        {.encoding = Str::from(thread, wanted.encoding),
         .errors = Str::from(thread, wanted.errors),
         .newline = Newline::LineFeed,
         .line_buffering = !wanted.unbuffered && (wanted.descriptor == STDERR_FILENO || isatty(wanted.descriptor)),
         .write_through = wanted.unbuffered}));
    TRY(set_attr(thread, stream, thread.name<"mode">(), Str::from(thread, raw->readable ? "r" : "w")));
    return stream;
}

Result<bool> write_directly(Thread& thread, Value file, const Str& text) {
    if (!file.is<TextIO>() || !keeps_method(file.object(), thread.name<"write">()))
        return false;
    TRY(file.as<TextIO>().write(thread, text));
    return true;
}

Result<void> initialize(Thread& thread, Module& module) {
    TRY(find_memory_view_type(thread));
    stream_hooks(thread) = {open_standard, write_directly};
    for (const TypeSpec* spec :
         {&io_base_spec, &raw_base_spec, &buffered_base_spec, &text_base_spec, &FileIO::spec, &buffered_reader_spec,
          &buffered_writer_spec, &buffered_random_spec, &buffered_pair_spec, &bytes_io_spec, &string_io_spec,
          &TextIO::spec, &newline_decoder_spec})
        TRY(module.add_type(thread, thread.type(*spec)));
    TRY(module.add_type(thread, *TRY(unsupported_operation(thread))));
    TRY(module.add_type(thread, thread.type(Exc::BlockingIOError)));
    return module.add(thread, "DEFAULT_BUFFER_SIZE", Value::small_int(default_buffer_size));
}

constexpr MethodDef functions[] = {
    method<"open(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None, closefd=True, opener=None)",
           open>("Opens a path or wraps a file descriptor, and gives a stream.\n\n"
                 "The mode is r (read), w (replace), x (create) or a (append), with + for both ways and b for bytes."),
    method<"open_code(path)", open_code>("Opens a file of code for reading as bytes."),
    method<"text_encoding(encoding, stacklevel=2, /)", text_encoding>(
        "Gives the encoding, or the default's name for None."),
};

constexpr ModuleSpec io_module{
    .name = "_io", .doc = "Files and other streams.", .functions = functions, .initialize = initialize};

}  // namespace

PYCORE_MODULE(io_module)

}  // namespace pycore::io
