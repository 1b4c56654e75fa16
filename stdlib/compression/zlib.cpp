#include <zlib.h>

#include "streaming.h"

namespace pycore::compression {
namespace {

struct State {
    Ref<Type> error;
};

// Both directions of zlib.
struct Engine {
    static constexpr std::string_view ended_message = "End of stream already reached";

    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine() { close(); }

    bool is_open() const { return stream.state != nullptr; }
    void close() {
        if (is_open())
            deflates ? deflateEnd(&stream) : inflateEnd(&stream);
    }

    int run(bool has_all_input) {
        if (deflates)
            return deflate(&stream, has_all_input ? flush_mode : Z_NO_FLUSH);
        int code = inflate(&stream, Z_SYNC_FLUSH);
        if (code == Z_NEED_DICT && dictionary.owner && (code = use_dictionary()) == Z_OK)
            return inflate(&stream, Z_SYNC_FLUSH);
        return code;
    }
    Result<bool> judge(Thread& thread, int code) const {
        if (code != Z_OK && code != Z_BUF_ERROR && code != Z_STREAM_END && !ignores_errors)
            return fail(thread, code,
                        deflates ? (flush_mode == Z_NO_FLUSH ? "compressing data" : "flushing") : "decompressing data");
        return code == Z_STREAM_END;
    }

    Raised fail(Thread& thread, int code, const char* action) const {
        if (code == Z_MEM_ERROR)
            return thread.raise(Exc::MemoryError, "Out of memory while {}", action);
        const char* reason = stream.msg               ? stream.msg
                             : code == Z_BUF_ERROR    ? "incomplete or truncated stream"
                             : code == Z_STREAM_ERROR ? "inconsistent stream state"
                             : code == Z_DATA_ERROR   ? "invalid input data"
                                                      : "";
        return thread.raise(*thread.state<State>().error, "Error {} while {}{}{}", code, action, *reason ? ": " : "",
                            reason);
    }
    Result<void> check_start(Thread& thread, int code, const char* action) const {
        if (code == Z_STREAM_ERROR)
            return thread.raise(Exc::ValueError, "Invalid initialization option");
        return code == Z_OK ? Result<void>{} : fail(thread, code, action);
    }

    Result<void> take_dictionary(Thread& thread, Value given) {
        dictionary = TRY(Buffer::of(thread, given));
        if (dictionary.size > UINT_MAX)
            return thread.raise(Exc::OverflowError, "zdict length does not fit in an unsigned int");
        // A copy, so that the caller stays free to resize the original.
        dictionary = TRY(Buffer::of(thread, TRY(Bytes::from(thread, dictionary.view()))));
        return {};
    }
    int use_dictionary() {
        return (deflates ? deflateSetDictionary : inflateSetDictionary)(
            &stream, reinterpret_cast<Bytef*>(dictionary.data), static_cast<uInt>(dictionary.size));
    }

    Result<void> start_inflating(Thread& thread, int window_bits, Value given_dictionary) {
        if (given_dictionary && !has_buffer(thread, given_dictionary))
            return thread.raise(Exc::TypeError, "zdict argument must support the buffer protocol");
        TRY(check_start(thread, inflateInit2(&stream, window_bits), "creating decompression object"));
        if (!given_dictionary)
            return {};
        TRY(take_dictionary(thread, given_dictionary));
        // A raw stream has no header with which to ask for it.
        int code = window_bits < 0 ? use_dictionary() : Z_OK;
        return code == Z_OK ? Result<void>{} : fail(thread, code, "setting zdict");
    }

    z_stream stream{};
    Buffer dictionary;
    int flush_mode = Z_NO_FLUSH;
    bool deflates = false;
    bool ignores_errors = false;
};

// The layout of what compressobj() and decompressobj() give.
struct Stream : Object {
    Engine engine;
    std::mutex mutex;
    Ref<Bytes> unused_data;
    Ref<Bytes> unconsumed_tail;
    bool has_ended = false;
};

Result<Ref<Bytes>> deflate_more(Thread& thread, Stream& self, std::string_view input, int flush_mode) {
    auto lock = lock_object(thread, self.mutex);
    self.engine.flush_mode = flush_mode;
    Pumped pumped = TRY(pump(thread, self.engine, input));
    if (pumped.has_ended)
        self.engine.close();
    return std::move(pumped.output);
}

Result<Ref<Bytes>> compress_piece(Thread& thread, Value self, const Buffer& data) {
    return deflate_more(thread, self.as<Stream>(), data.view(), Z_NO_FLUSH);
}

Result<Ref<Bytes>> flush_compressor(Thread& thread, Value self, int mode) {
    return mode == Z_NO_FLUSH ? Bytes::from(thread, {}) : deflate_more(thread, self.as<Stream>(), {}, mode);
}

Result<Ref<Bytes>> inflate_more(Thread& thread, Stream& self, std::string_view input, Index limit, bool is_flush) {
    auto lock = lock_object(thread, self.mutex);
    self.engine.ignores_errors = is_flush;
    Result<Pumped> outcome = pump(thread, self.engine, input, limit);
    if (outcome.ok() && outcome.value().has_ended) {
        self.has_ended = true;
        BytesBuilder unused{thread};
        TRY(unused.append(self.unused_data->view()));
        TRY(unused.append(std::exchange(input, {})));
        self.unused_data = TRY(unused.finish());
        if (is_flush)
            self.engine.close();
    }
    self.unconsumed_tail = TRY(Bytes::from(thread, input));
    return TRY(std::move(outcome)).output;
}

Result<Ref<Bytes>> decompress_piece(Thread& thread, Value self, const Buffer& data, Index limit) {
    if (limit < 0)
        return thread.raise(Exc::ValueError, "max_length must be non-negative");
    return inflate_more(thread, self.as<Stream>(), data.view(), limit == 0 ? -1 : limit, false);
}

Result<Ref<Bytes>> flush_decompressor(Thread& thread, Value self, Index size_hint) {
    if (size_hint <= 0)
        return thread.raise(Exc::ValueError, "length must be greater than zero");
    Ref<Bytes> tail = self.as<Stream>().unconsumed_tail;
    return inflate_more(thread, self.as<Stream>(), tail->view(), -1, true);
}

Result<Ref<Stream>> copy_stream(Thread& thread, Value original) {
    auto& self = original.as<Stream>();
    auto lock = lock_object(thread, self.mutex);
    if (!self.engine.is_open())
        return thread.raise(Exc::ValueError, "Inconsistent stream state");
    Ref<Stream> copy = make_as<Stream>(thread, type_of(thread, original));
    copy->engine.deflates = self.engine.deflates;
    if (int code = (self.engine.deflates ? deflateCopy : inflateCopy)(&copy->engine.stream, &self.engine.stream)) {
        copy->engine.stream = {};
        return self.engine.fail(thread, code, "copying the stream");
    }
    if (self.engine.dictionary.owner)
        copy->engine.dictionary = TRY(Buffer::of(thread, self.engine.dictionary.owner));
    copy->unused_data = self.unused_data;
    copy->unconsumed_tail = self.unconsumed_tail;
    copy->has_ended = self.has_ended;
    return copy;
}

Result<Ref<Stream>> deep_copy_stream(Thread& thread, Value original, Value) { return copy_stream(thread, original); }

constexpr MethodDef copy_method = method<"copy(self, /)", copy_stream>("Gives a copy.");
constexpr MethodDef shallow_copy_method = method<"__copy__(self, /)", copy_stream>("Gives a copy.");
constexpr MethodDef deep_copy_method = method<"__deepcopy__(self, memo, /)", deep_copy_stream>("Gives a copy.");

constexpr MethodDef compress_methods[] = {
    method<"compress(self, data, /)", compress_piece>("Takes more data, and gives what output is ready."),
    method<"flush(self, mode=4, /)", flush_compressor>("Gives the pending output. By default it ends the stream."),
    copy_method, shallow_copy_method, deep_copy_method};

constexpr MethodDef decompress_methods[] = {
    method<"decompress(self, data, /, max_length=0)", decompress_piece>(
        "Gives output. Input beyond what max_length allows goes to unconsumed_tail."),
    method<"flush(self, length=16384, /)", flush_decompressor>("Gives the rest of the output."), copy_method,
    shallow_copy_method, deep_copy_method};

constexpr PropertyDef decompress_properties[] = {field<&Stream::unused_data>("unused_data"),
                                                 field<&Stream::unconsumed_tail>("unconsumed_tail"),
                                                 field<&Stream::has_ended>("eof")};

constinit const TypeSpec compress_spec{
    .name = "zlib.Compress", .layout = &layout_of<Stream>, .methods = compress_methods};
constinit const TypeSpec decompress_spec{.name = "zlib.Decompress",
                                         .layout = &layout_of<Stream>,
                                         .methods = decompress_methods,
                                         .properties = decompress_properties};

Result<Ref<Stream>> new_compressor(Thread& thread, int level, int method, int window_bits, int memory_level,
                                   int strategy, Value dictionary) {
    Ref<Stream> self = make_as<Stream>(thread, thread.type(compress_spec));
    Engine& engine = self->engine;
    engine.deflates = true;
    TRY(engine.check_start(thread, deflateInit2(&engine.stream, level, method, window_bits, memory_level, strategy),
                           "creating compression object"));
    if (dictionary) {
        TRY(engine.take_dictionary(thread, dictionary));
        if (engine.use_dictionary() != Z_OK)
            return thread.raise(Exc::ValueError, "Invalid dictionary");
    }
    return self;
}

Result<Ref<Stream>> new_decompressor(Thread& thread, int window_bits, Value dictionary) {
    Ref<Stream> self = make_as<Stream>(thread, thread.type(decompress_spec));
    self->unused_data = self->unconsumed_tail = TRY(Bytes::from(thread, {}));
    TRY(self->engine.start_inflating(thread, window_bits, dictionary));
    return self;
}

Result<Owned> new_buffered_decompressor(Thread& thread, Type& type, int window_bits, Value dictionary) {
    auto self = make_as<Decompressor<Engine>>(thread, type);
    TRY(self->engine.start_inflating(thread, window_bits, dictionary));
    return self;
}

constexpr MethodDef buffered_methods[] = {
    method<"__new__(cls, /, wbits=15, zdict=<unset>)", new_buffered_decompressor>("Starts a stream."),
    decompress_method<Engine>};

constexpr int default_memory_level = 8;

Result<Ref<Bytes>> compress_all(Thread& thread, const Buffer& data, int level, int window_bits) {
    Engine engine;
    engine.deflates = true;
    engine.flush_mode = Z_FINISH;
    int code = deflateInit2(&engine.stream, level, Z_DEFLATED, window_bits, default_memory_level, Z_DEFAULT_STRATEGY);
    if (code == Z_STREAM_ERROR)
        return thread.raise(*thread.state<State>().error, "Bad compression level");
    if (code != Z_OK)
        return engine.fail(thread, code, "compressing data");
    std::string_view input = data.view();
    return TRY(pump(thread, engine, input)).output;
}

Result<Ref<Bytes>> decompress_all(Thread& thread, const Buffer& data, int window_bits, Index size_hint) {
    if (size_hint < 0)
        return thread.raise(Exc::ValueError, "bufsize must be non-negative");
    Engine engine;
    if (int code = inflateInit2(&engine.stream, window_bits))
        return engine.fail(thread, code, "preparing to decompress data");
    std::string_view input = data.view();
    Pumped pumped = TRY(pump(thread, engine, input));
    if (!pumped.has_ended)
        return engine.fail(thread, Z_BUF_ERROR, "decompressing data");
    return std::move(pumped.output);
}

template <auto Checksum>
Result<uint64_t> checksum(Thread& thread, const Buffer& data, Value initial) {
    auto value = static_cast<uint32_t>(int_low_bits(TRY(to_exact_int(thread, initial))));
    return Checksum(value, reinterpret_cast<const Bytef*>(data.data), data.size);
}

constexpr MethodDef functions[] = {
    method<"compress(data, /, level=-1, wbits=15)", compress_all>("Compresses all at once."),
    method<"decompress(data, /, wbits=15, bufsize=16384)", decompress_all>("Decompresses all at once."),
    method<"compressobj(level=-1, method=8, wbits=15, memLevel=8, strategy=0, zdict=<unset>)", new_compressor>(
        "Starts compressing a stream."),
    method<"decompressobj(wbits=15, zdict=<unset>)", new_decompressor>("Starts decompressing a stream."),
    method<"adler32(data, value=1, /)", checksum<adler32_z>>("Continues an Adler-32 checksum."),
    method<"crc32(data, value=0, /)", checksum<crc32_z>>("Continues a CRC-32."),
};

#define NAMED(constant) {#constant, constant}
constexpr Module::IntConstant constants[] = {
    {"DEFLATED", Z_DEFLATED},
    {"DEF_MEM_LEVEL", default_memory_level},
    {"DEF_BUF_SIZE", 16384},
    NAMED(MAX_WBITS),
    NAMED(Z_NO_COMPRESSION),
    NAMED(Z_BEST_SPEED),
    NAMED(Z_BEST_COMPRESSION),
    NAMED(Z_DEFAULT_COMPRESSION),
    NAMED(Z_FILTERED),
    NAMED(Z_HUFFMAN_ONLY),
    NAMED(Z_RLE),
    NAMED(Z_FIXED),
    NAMED(Z_DEFAULT_STRATEGY),
    NAMED(Z_NO_FLUSH),
    NAMED(Z_PARTIAL_FLUSH),
    NAMED(Z_SYNC_FLUSH),
    NAMED(Z_FULL_FLUSH),
    NAMED(Z_FINISH),
    NAMED(Z_BLOCK),
    NAMED(Z_TREES),
};

}  // namespace

template <>
constinit const TypeSpec Decompressor<Engine>::spec{.name = "zlib._ZlibDecompressor",
                                                    .doc = "Decompresses a stream, piece by piece.",
                                                    .layout = &layout_of<Decompressor<Engine>>,
                                                    .methods = buffered_methods,
                                                    .properties = decompressor_properties<Engine>};

static Result<void> initialize(Thread& thread, Module& module) {
    Ref<Type>& error = thread.state<State>().error;
    if (!error)
        error = TRY(make_class(thread, "zlib.error", thread.type(Exc::Exception)));
    TRY(module.add_type(thread, *error));
    TRY(module.add_type(thread, thread.type<Decompressor<Engine>>()));
    TRY(module.add(thread, "ZLIB_VERSION", Str::from(thread, ZLIB_VERSION)));
    TRY(module.add(thread, "ZLIB_RUNTIME_VERSION", Str::from(thread, zlibVersion())));
    TRY(module.add(thread, "__version__", Str::from(thread, "1.0")));
    return module.add_ints(thread, constants);
}

constexpr ModuleSpec module{
    .name = "zlib", .doc = "Compression with zlib.", .functions = functions, .initialize = initialize};

}  // namespace pycore::compression

PYCORE_MODULE(pycore::compression::module)
