// Chains of liblzma's filters, which Python describes as dicts.
#pragma once

#include <lzma.h>

#include "pycore/api.h"

namespace pycore::compression {

Type& lzma_error(Thread& thread);
Result<void> check_lzma(Thread& thread, lzma_ret code);
Result<uint64_t> to_unsigned(Thread& thread, Value number, uint64_t highest = UINT32_MAX);

class FilterChain {
public:
    FilterChain() = default;
    FilterChain(const FilterChain&) = delete;
    FilterChain& operator=(const FilterChain&) = delete;

    Result<void> add_all(Thread& thread, Value specifiers);
    Result<void> add(Thread& thread, Value specifier);
    Result<void> add_preset(Thread& thread, lzma_vli id, uint32_t preset);
    size_t length() const { return length_; }
    const lzma_filter* filters() {
        filters_[length_].id = LZMA_VLI_UNKNOWN;
        return filters_;
    }

private:
    union Options {
        lzma_options_lzma lzma;
        lzma_options_delta delta;
        lzma_options_bcj branches;
    };

    Options& append(lzma_vli id);

    size_t length_ = 0;
    lzma_filter filters_[LZMA_FILTERS_MAX + 1]{};
    Options options_[LZMA_FILTERS_MAX]{};
};

Result<Ref<Bytes>> encode_filter_properties(Thread& thread, Value specifier);
Result<Ref<Dict>> decode_filter_properties(Thread& thread, uint64_t id, const Buffer& properties);

}  // namespace pycore::compression
