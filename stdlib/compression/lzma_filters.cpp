#include "lzma_filters.h"

#include <cstdlib>
#include <cstring>
#include <memory>

namespace pycore::compression {
namespace {

bool is_lzma(lzma_vli id) { return id == LZMA_FILTER_LZMA1 || id == LZMA_FILTER_LZMA2; }
bool is_branch_converter(lzma_vli id) { return id >= LZMA_FILTER_X86 && id <= LZMA_FILTER_SPARC; }

// Reads a filter's options, and notices any that it is not asked for.
class OptionReader {
public:
    OptionReader(Thread& thread, Value specifier) : thread_{thread}, specifier_{specifier} {}

    template <class Field>
    Result<bool> read(std::string_view name, Field& field) {
        Owned value = TRY(find_item(thread_, specifier_, Str::from(thread_, name)));
        if (!value)
            return false;
        ++found_;
        uint64_t number = TRY(to_unsigned(thread_, value, sizeof(Field) == 8 ? UINT64_MAX : UINT32_MAX));
        std::memcpy(&field, &number, sizeof(Field));  // An enumeration may be given a value that it cannot name.
        return true;
    }
    Result<void> finish(const char* filter_name) {
        if (TRY(length(thread_, specifier_)) != found_)
            return thread_.raise(Exc::ValueError, "Invalid filter specifier for {} filter", filter_name);
        return {};
    }

private:
    Thread& thread_;
    Value specifier_;
    Index found_ = 0;
};

}  // namespace

Result<uint64_t> to_unsigned(Thread& thread, Value number, uint64_t highest) {
    if (!is_int(number))
        return thread.raise(Exc::TypeError, "an integer is required");
    if (uint64_t value; int_fits(number, value) && value <= highest)
        return value;
    return thread.raise(Exc::OverflowError,
                        int_sign(number) < 0 ? "can't convert negative int to unsigned" : "int too big to convert");
}

FilterChain::Options& FilterChain::append(lzma_vli id) {
    filters_[length_] = {id, &options_[length_]};
    return options_[length_++];
}

Result<void> FilterChain::add_preset(Thread& thread, lzma_vli id, uint32_t preset) {
    if (lzma_lzma_preset(&append(id).lzma, preset))
        return thread.raise(lzma_error(thread), "Invalid compression preset: {}", preset);
    return {};
}

Result<void> FilterChain::add(Thread& thread, Value specifier) {
    if (!type_of(thread, specifier).slots.get_item)
        return thread.raise(Exc::TypeError, "Filter specifier must be a dict or dict-like object");
    OptionReader reader{thread, specifier};
    lzma_vli id = 0;
    if (!TRY(reader.read("id", id)))
        return thread.raise(Exc::ValueError, "Filter specifier must have an \"id\" entry");
    if (id == LZMA_FILTER_DELTA) {
        lzma_options_delta& options = append(id).delta;
        options.dist = 1;
        TRY(reader.read("dist", options.dist));
        return reader.finish("delta");
    }
    if (is_branch_converter(id)) {
        TRY(reader.read("start_offset", append(id).branches.start_offset));
        return reader.finish("BCJ");
    }
    if (!is_lzma(id))
        return thread.raise(Exc::ValueError, "Invalid filter ID: {}", id);
    uint32_t preset = LZMA_PRESET_DEFAULT;
    TRY(reader.read("preset", preset));
    TRY(add_preset(thread, id, preset));
    lzma_options_lzma& options = options_[length_ - 1].lzma;
    for (auto [name, field] : {std::pair{"dict_size", &options.dict_size},
                               {"lc", &options.lc},
                               {"lp", &options.lp},
                               {"pb", &options.pb},
                               {"nice_len", &options.nice_len},
                               {"depth", &options.depth}})
        TRY(reader.read(name, *field));
    TRY(reader.read("mode", options.mode));
    TRY(reader.read("mf", options.mf));
    return reader.finish("LZMA");
}

Result<void> FilterChain::add_all(Thread& thread, Value specifiers) {
    if (specifiers.is<Dict>())
        return thread.raise(Exc::TypeError, "{} is not a sequence", TypeName{specifiers});
    Index count = TRY(pycore::length(thread, specifiers));
    if (count > LZMA_FILTERS_MAX)
        return thread.raise(Exc::ValueError, "Too many filters - liblzma supports a maximum of {}", LZMA_FILTERS_MAX);
    for (Index position = 0; position < count; ++position)
        TRY(add(thread, TRY(get_item(thread, specifiers, Value::small_int(position)))));
    return {};
}

Result<Ref<Bytes>> encode_filter_properties(Thread& thread, Value specifier) {
    FilterChain chain;
    TRY(chain.add(thread, specifier));
    uint32_t size = 0;
    TRY(check_lzma(thread, lzma_properties_size(&size, chain.filters())));
    Ref<Bytes> encoded = TRY(Bytes::uninitialized(thread, size));
    TRY(check_lzma(thread, lzma_properties_encode(chain.filters(), reinterpret_cast<uint8_t*>(encoded->data()))));
    return encoded;
}

Result<Ref<Dict>> decode_filter_properties(Thread& thread, uint64_t id, const Buffer& properties) {
    lzma_filter filter{id, nullptr};
    TRY(check_lzma(thread, lzma_properties_decode(&filter, nullptr, reinterpret_cast<uint8_t*>(properties.data),
                                                  properties.size)));
    std::unique_ptr<void, decltype(&std::free)> options{filter.options, std::free};
    Ref<Dict> specifier = make<Dict>(thread);
    auto set = [&](std::string_view name, uint64_t value) {
        return specifier->set_name(thread, name, make_int(thread, value));
    };
    TRY(set("id", id));
    if (is_lzma(id)) {
        const auto& lzma = *static_cast<lzma_options_lzma*>(options.get());
        if (id == LZMA_FILTER_LZMA1) {
            TRY(set("lc", lzma.lc));
            TRY(set("lp", lzma.lp));
            TRY(set("pb", lzma.pb));
        }
        TRY(set("dict_size", lzma.dict_size));
    } else if (id == LZMA_FILTER_DELTA) {
        TRY(set("dist", static_cast<lzma_options_delta*>(options.get())->dist));
    } else if (!is_branch_converter(id)) {
        return thread.raise(Exc::ValueError, "Invalid filter ID: {}", id);
    } else if (options) {
        TRY(set("start_offset", static_cast<lzma_options_bcj*>(options.get())->start_offset));
    }
    return specifier;
}

}  // namespace pycore::compression
