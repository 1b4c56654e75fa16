#include <bzlib.h>

#include "streaming.h"

namespace pycore::compression {
namespace {

struct Bzip2 {
    static Result<bool> judge(Thread& thread, int code) {
        switch (code) {
        case BZ_MEM_ERROR:
            return thread.raise(Exc::MemoryError);
        case BZ_DATA_ERROR:
        case BZ_DATA_ERROR_MAGIC:
            return thread.raise(Exc::OSError, "Invalid data stream");
        default:
            if (code < 0)
                return thread.raise(Exc::OSError, "Unrecognized error from libbzip2: {}", code);
            return code == BZ_STREAM_END;
        }
    }

    bz_stream stream{};
};

struct Encoder : Bzip2 {
    ~Encoder() { BZ2_bzCompressEnd(&stream); }
    int run(bool) {
        int code = BZ2_bzCompress(&stream, is_finishing ? BZ_FINISH : BZ_RUN);
        return code == BZ_PARAM_ERROR && !is_finishing ? BZ_RUN_OK : code;  // That says only that it had nothing to do.
    }

    bool is_finishing = false;
};

struct Decoder : Bzip2 {
    static constexpr std::string_view ended_message = "End of stream already reached";

    ~Decoder() { BZ2_bzDecompressEnd(&stream); }
    // The library must not go on after an error.
    int run(bool) { return last_code < 0 ? last_code : last_code = BZ2_bzDecompress(&stream); }

    int last_code = BZ_OK;
};

Result<Owned> new_compressor(Thread& thread, Type& type, int level) {
    if (level < 1 || level > 9)
        return thread.raise(Exc::ValueError, "compresslevel must be between 1 and 9");
    auto self = make_as<Compressor<Encoder>>(thread, type);
    TRY(Bzip2::judge(thread, BZ2_bzCompressInit(&self->engine.stream, level, 0, 0)));
    return self;
}

Result<Owned> new_decompressor(Thread& thread, Type& type) {
    auto self = make_as<Decompressor<Decoder>>(thread, type);
    TRY(Bzip2::judge(thread, BZ2_bzDecompressInit(&self->engine.stream, 0, 0)));
    return self;
}

constexpr MethodDef compressor_methods[] = {
    method<"__new__(cls, compresslevel=9, /)", new_compressor>("Starts a stream."), compress_method<Encoder>,
    flush_method<Encoder>};
constexpr MethodDef decompressor_methods[] = {method<"__new__(cls, /)", new_decompressor>("Starts a stream."),
                                              decompress_method<Decoder>};

}  // namespace

template <>
constinit const TypeSpec Compressor<Encoder>::spec{.name = "_bz2.BZ2Compressor",
                                                   .doc = "Compresses a stream, piece by piece.",
                                                   .layout = &layout_of<Compressor<Encoder>>,
                                                   .methods = compressor_methods};
template <>
constinit const TypeSpec Decompressor<Decoder>::spec{.name = "_bz2.BZ2Decompressor",
                                                     .doc = "Decompresses a stream, piece by piece.",
                                                     .layout = &layout_of<Decompressor<Decoder>>,
                                                     .methods = decompressor_methods,
                                                     .properties = decompressor_properties<Decoder>};

static Result<void> initialize(Thread& thread, Module& module) {
    TRY(module.add_type(thread, thread.type<Compressor<Encoder>>()));
    return module.add_type(thread, thread.type<Decompressor<Decoder>>());
}

constexpr ModuleSpec module{.name = "_bz2", .doc = "Compression with libbzip2.", .initialize = initialize};

}  // namespace pycore::compression

PYCORE_MODULE(pycore::compression::module)
