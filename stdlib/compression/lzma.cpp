#include "lzma_filters.h"
#include "streaming.h"

namespace pycore::compression {
namespace {

enum Format : int { FORMAT_AUTO, FORMAT_XZ, FORMAT_ALONE, FORMAT_RAW };
constexpr int unknown_check = LZMA_CHECK_ID_MAX + 1;

struct State {
    Ref<Type> error;
};

struct Engine {
    static constexpr std::string_view ended_message = "Already at end of stream";

    ~Engine() { lzma_end(&stream); }

    int run(bool) {
        for (;;) {
            lzma_ret code = lzma_code(&stream, is_finishing ? LZMA_FINISH : LZMA_RUN);
            if (code != LZMA_GET_CHECK && code != LZMA_NO_CHECK)
                return code == LZMA_BUF_ERROR && (stream.avail_in == 0 || stream.avail_out == 0) ? LZMA_OK : code;
            check = lzma_get_check(&stream);
        }
    }
    static Result<bool> judge(Thread& thread, int code) {
        TRY(check_lzma(thread, static_cast<lzma_ret>(code)));
        return code == LZMA_STREAM_END;
    }

    lzma_stream stream{};
    int check = LZMA_CHECK_NONE;
    bool is_finishing = false;
};

Result<lzma_ret> start_encoder(Thread& thread, lzma_stream& stream, int format, int check, uint32_t preset,
                               Value filters) {
    if (format != FORMAT_XZ && format != FORMAT_ALONE && format != FORMAT_RAW)
        return thread.raise(Exc::ValueError, "Invalid container format: {}", format);
    if (format == FORMAT_RAW && filters.is_none())
        return thread.raise(Exc::ValueError, "Must specify filters for FORMAT_RAW");
    if (format == FORMAT_XZ && (check < -1 || check > LZMA_CHECK_ID_MAX))
        return LZMA_PROG_ERROR;
    FilterChain chain;
    TRY(filters.is_none()
            ? chain.add_preset(thread, format == FORMAT_XZ ? LZMA_FILTER_LZMA2 : LZMA_FILTER_LZMA1, preset)
            : chain.add_all(thread, filters));
    if (format == FORMAT_XZ)
        return lzma_stream_encoder(&stream, chain.filters(),
                                   check == -1 ? LZMA_CHECK_CRC64 : static_cast<lzma_check>(check));
    if (format == FORMAT_RAW)
        return lzma_raw_encoder(&stream, chain.filters());
    if (chain.length() != 1 || chain.filters()->id != LZMA_FILTER_LZMA1)
        return thread.raise(Exc::ValueError, "Invalid filter chain for FORMAT_ALONE - must be a single LZMA1 filter");
    return lzma_alone_encoder(&stream, static_cast<const lzma_options_lzma*>(chain.filters()->options));
}

Result<Owned> new_compressor(Thread& thread, Type& type, int format, int check, Value preset, Value filters) {
    if (format != FORMAT_XZ && check != -1 && check != LZMA_CHECK_NONE)
        return thread.raise(lzma_error(thread), "Integrity checks are only supported by FORMAT_XZ");
    if (!preset.is_none() && !filters.is_none())
        return thread.raise(Exc::ValueError, "Cannot specify both preset and filter chain");
    auto level = static_cast<uint32_t>(preset.is_none() ? LZMA_PRESET_DEFAULT : TRY(to_unsigned(thread, preset)));
    auto self = make_as<Compressor<Engine>>(thread, type);
    TRY(check_lzma(thread, TRY(start_encoder(thread, self->engine.stream, format, check, level, filters))));
    return self;
}

Result<lzma_ret> start_decoder(Thread& thread, Engine& engine, int format, uint64_t memory_limit, Value filters) {
    constexpr uint32_t flags = LZMA_TELL_ANY_CHECK | LZMA_TELL_NO_CHECK;
    switch (format) {
    case FORMAT_AUTO:
    case FORMAT_XZ:
        engine.check = unknown_check;
        return (format == FORMAT_XZ ? lzma_stream_decoder : lzma_auto_decoder)(&engine.stream, memory_limit, flags);
    case FORMAT_ALONE:
        return lzma_alone_decoder(&engine.stream, memory_limit);
    case FORMAT_RAW: {
        FilterChain chain;
        TRY(chain.add_all(thread, filters));
        return lzma_raw_decoder(&engine.stream, chain.filters());
    }
    default:
        return thread.raise(Exc::ValueError, "Invalid container format: {}", format);
    }
}

Result<Owned> new_decompressor(Thread& thread, Type& type, int format, Value memory_limit, Value filters) {
    if (format == FORMAT_RAW && !memory_limit.is_none())
        return thread.raise(Exc::ValueError, "Cannot specify memory limit with FORMAT_RAW");
    uint64_t limit = memory_limit.is_none() ? UINT64_MAX : TRY(to_unsigned(thread, memory_limit, UINT64_MAX));
    if ((format == FORMAT_RAW) == filters.is_none())
        return thread.raise(Exc::ValueError, format == FORMAT_RAW ? "Must specify filters for FORMAT_RAW"
                                                                  : "Cannot specify filters except with FORMAT_RAW");
    auto self = make_as<Decompressor<Engine>>(thread, type);
    TRY(check_lzma(thread, TRY(start_decoder(thread, self->engine, format, limit, filters))));
    return self;
}

int check_of(Thread&, Decompressor<Engine>& self) { return self.engine.check; }

bool is_check_supported(Thread&, int check) {
    return check >= 0 && check <= LZMA_CHECK_ID_MAX && lzma_check_is_supported(static_cast<lzma_check>(check));
}

constexpr MethodDef compressor_methods[] = {
    method<"__new__(cls, /, format=1, check=-1, preset=None, filters=None)", new_compressor>("Starts a stream."),
    compress_method<Engine>, flush_method<Engine>};
constexpr MethodDef decompressor_methods[] = {
    method<"__new__(cls, /, format=0, memlimit=None, filters=None)", new_decompressor>("Starts a stream."),
    decompress_method<Engine>};
constexpr PropertyDef properties[] = {eof_property<Engine>, needs_input_property<Engine>, unused_data_property<Engine>,
                                      property<check_of>("check", "The kind of integrity check that the stream has.")};

constexpr MethodDef functions[] = {
    method<"is_check_supported(check_id, /)", is_check_supported>("Whether liblzma has this integrity check."),
    method<"_encode_filter_properties(filter, /)", encode_filter_properties>("Gives a filter's options as bytes."),
    method<"_decode_filter_properties(filter_id, encoded_props, /)", decode_filter_properties>(
        "Gives the filter whose options are these bytes."),
};

#define OWN(constant) {#constant, constant}
#define LZMA(constant) {#constant, LZMA_##constant}
constexpr Module::IntConstant constants[] = {
    OWN(FORMAT_AUTO),
    OWN(FORMAT_XZ),
    OWN(FORMAT_ALONE),
    OWN(FORMAT_RAW),
    {"CHECK_UNKNOWN", unknown_check},
    LZMA(CHECK_NONE),
    LZMA(CHECK_CRC32),
    LZMA(CHECK_CRC64),
    LZMA(CHECK_SHA256),
    LZMA(CHECK_ID_MAX),
    LZMA(FILTER_LZMA1),
    LZMA(FILTER_LZMA2),
    LZMA(FILTER_DELTA),
    LZMA(FILTER_X86),
    LZMA(FILTER_POWERPC),
    LZMA(FILTER_IA64),
    LZMA(FILTER_ARM),
    LZMA(FILTER_ARMTHUMB),
    LZMA(FILTER_SPARC),
    LZMA(MF_HC3),
    LZMA(MF_HC4),
    LZMA(MF_BT2),
    LZMA(MF_BT3),
    LZMA(MF_BT4),
    LZMA(MODE_FAST),
    LZMA(MODE_NORMAL),
    LZMA(PRESET_DEFAULT),
    LZMA(PRESET_EXTREME),
};

}  // namespace

Type& lzma_error(Thread& thread) { return *thread.state<State>().error; }

Result<void> check_lzma(Thread& thread, lzma_ret code) {
    auto fail = [&](const char* message) { return thread.raise(lzma_error(thread), message); };
    switch (code) {
    case LZMA_OK:
    case LZMA_STREAM_END:
        return {};
    case LZMA_MEM_ERROR:
        return thread.raise(Exc::MemoryError);
    case LZMA_UNSUPPORTED_CHECK:
        return fail("Unsupported integrity check");
    case LZMA_MEMLIMIT_ERROR:
        return fail("Memory usage limit exceeded");
    case LZMA_FORMAT_ERROR:
        return fail("Input format not supported by decoder");
    case LZMA_OPTIONS_ERROR:
        return fail("Invalid or unsupported options");
    case LZMA_DATA_ERROR:
        return fail("Corrupt input data");
    case LZMA_BUF_ERROR:
        return fail("Insufficient buffer space");
    default:
        return fail("Internal error");
    }
}

template <>
constinit const TypeSpec Compressor<Engine>::spec{.name = "_lzma.LZMACompressor",
                                                  .doc = "Compresses a stream, piece by piece.",
                                                  .layout = &layout_of<Compressor<Engine>>,
                                                  .methods = compressor_methods};
template <>
constinit const TypeSpec Decompressor<Engine>::spec{.name = "_lzma.LZMADecompressor",
                                                    .doc = "Decompresses a stream, piece by piece.",
                                                    .layout = &layout_of<Decompressor<Engine>>,
                                                    .methods = decompressor_methods,
                                                    .properties = properties};

static Result<void> initialize(Thread& thread, Module& module) {
    Ref<Type>& error = thread.state<State>().error;
    if (!error)
        error = TRY(make_class(thread, "_lzma.LZMAError", thread.type(Exc::Exception), "liblzma reported an error."));
    TRY(module.add_type(thread, *error));
    TRY(module.add_type(thread, thread.type<Compressor<Engine>>()));
    TRY(module.add_type(thread, thread.type<Decompressor<Engine>>()));
    return module.add_ints(thread, constants);
}

constexpr ModuleSpec module{
    .name = "_lzma", .doc = "Compression with liblzma.", .functions = functions, .initialize = initialize};

}  // namespace pycore::compression

PYCORE_MODULE(pycore::compression::module)
