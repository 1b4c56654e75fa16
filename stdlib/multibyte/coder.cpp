#include "coder.h"

namespace pycore::multibyte {
namespace {

constexpr std::string_view illegal_reason = "illegal multibyte sequence";

// Adds to `output`, which is not the run's own while a replacement is being encoded.
Result<void> encode_run(Thread& thread, Encoder& encoder, Encoding& run, BytesBuilder& output, bool is_final,
                        bool ignores_errors) {
    const InverseTable& inverse = InverseTable::of(thread, *encoder.codec.table);
    while (run.has_more()) {
        CodePoint code_point = run.input[run.position];
        Code pair_code;
        if (code_point >= 0x80 && inverse.starts_pair(code_point)) {
            if (run.position + 1 < run.input.length())
                pair_code = inverse.code_of(Pair{code_point, run.input[run.position + 1]});
            else if (!is_final)
                break;
        }
        Code code = pair_code ? pair_code : inverse.code_of(code_point);
        if (TRY(encoder.codec.scheme->encode_one(code_point, code, encoder.state, output))) {
            run.position += pair_code ? 2 : 1;
            continue;
        }
        if (ignores_errors) {
            ++run.position;
            continue;
        }
        Owned replacement = TRY(run.recover(run.position, run.position + 1, illegal_reason));
        if (const auto* bytes = replacement.as_if<Bytes>()) {
            TRY(output.append(bytes->view()));
        } else {
            TRY(thread.check_stack());
            Encoding strict_run{thread, encoder.codec.name, replacement.as<Str>(), "strict"};
            TRY(encode_run(thread, encoder, strict_run, output, true, false));
        }
    }
    return {};
}

}  // namespace

std::optional<Codec> Codec::named(std::string_view name) {
    if (name == "hz")
        return Codec{"hz", find_table("gb2312"), &hz_scheme};
    const Table* table = find_table(name);
    if (!table)
        return std::nullopt;
    const Scheme& scheme = name == "euc_kr"           ? euc_kr_scheme
                           : name == "gb18030"        ? gb18030_scheme
                           : name == "iso2022_kr"     ? iso2022_kr_scheme
                           : !table->charsets.empty() ? iso2022_jp_scheme
                                                      : plain_scheme;
    return Codec{table->name.data(), table, &scheme};
}

Result<Ref<Bytes>> Encoder::encode(Thread& thread, const Str& text, std::string_view errors, bool is_final) {
    Ref<Str> input = pending ? TRY(concat(thread, *pending, text)) : Ref<Str>{text};
    Encoding run{thread, codec.name, *input, errors};
    TRY(encode_run(thread, *this, run, run.output, is_final, errors == "ignore"));
    pending = run.has_more() ? TRY(input->substring(thread, run.position, input->length())) : nullptr;
    if (is_final && codec.scheme->reset_encoder)
        TRY(codec.scheme->reset_encoder(state, run.output));
    return run.output.finish();
}

Result<Ref<Str>> Decoder::decode(Thread& thread, std::string_view bytes, std::string_view errors, bool is_final) {
    std::string earlier = std::exchange(pending, {});
    BytesBuilder joined{thread};
    if (!earlier.empty()) {
        TRY(joined.append(earlier));
        TRY(joined.append(bytes));
    }
    Decoding run{thread, codec.name, earlier.empty() ? bytes : joined.view(), errors};
    while (run.has_more()) {
        Found found = TRY(codec.scheme->decode_one(*codec.table, state, run));
        if (found.illegal_length > 0) {
            size_t end = std::min(run.position + found.illegal_length, run.input.size());
            TRY(run.recover(run.position, end, illegal_reason));
        } else if (found.is_incomplete && is_final) {
            if (run.recover(run.position, run.input.size(), "incomplete multibyte sequence").failed()) {
                pending = std::move(earlier);
                return Raised{};
            }
        } else if (found.is_incomplete) {
            TRY(keep_pending(thread, run.input, run.position, "pending buffer overflow"));
            break;
        }
    }
    return run.output.finish();
}

Result<void> Decoder::keep_pending(Thread& thread, std::string_view bytes, size_t start, std::string_view complaint) {
    constexpr size_t max_pending = 8;
    if (bytes.size() - start > max_pending)
        TRY(Decoding{thread, codec.name, bytes, "strict"}.recover(0, bytes.size(), complaint));
    pending = bytes.substr(start);
    return {};
}

void Decoder::reset() {
    if (codec.scheme->reset_decoder)
        codec.scheme->reset_decoder(state);
    pending.clear();
}

}  // namespace pycore::multibyte
