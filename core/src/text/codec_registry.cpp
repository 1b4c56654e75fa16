#include <algorithm>

#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/codec_support.h"
#include "pycore/exception.h"
#include "pycore/module.h"
#include "pycore/operations.h"
#include "pycore/sequence.h"

namespace pycore {
namespace {

struct CodecRegistry {
    std::vector<Owned> searches;
    Ref<Dict> found;  // Null while there is none.
    bool has_standard_search = false;
};

// Importing `encodings` registers its search function. That one comes before any other, although it is loaded lazily.
Result<void> load_standard_search(Thread& thread, CodecRegistry& registry) {
    if (registry.has_standard_search)
        return {};
    Owned standard = TRY(import_attr(thread, "encodings", "search_function"));
    auto& searches = registry.searches;
    if (auto place = std::find(searches.begin(), searches.end(), standard); place != searches.end())
        std::rotate(searches.begin(), place, place + 1);
    registry.has_standard_search = true;
    return {};
}

// Lower case, with one underscore for each inner run of punctuation.
std::string normalized(std::string_view name) {
    std::string plain;
    bool follows_punctuation = false;
    for (char letter : name) {
        if (letter >= 'A' && letter <= 'Z')
            letter += 'a' - 'A';
        bool is_kept = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '.';
        if (is_kept && follows_punctuation && !plain.empty())
            plain += '_';
        if (is_kept)
            plain += letter;
        follows_punctuation = !is_kept;
    }
    return plain;
}

Raised note_failure(Thread& thread, const char* action, std::string_view encoding) {
    Ref<Exception> failure = thread.take_exception();
    auto add_note = [&]() -> Result<Owned> {
        Ref<Str> note = TRY(format_str(thread, "{} with '{}' codec failed", action, encoding));
        return call_method(thread, thread.type(Exc::BaseException), "add_note", failure, note);
    };
    if (add_note().failed())
        thread.take_exception();
    return thread.restore(std::move(failure));
}

}  // namespace

Result<void> register_codec_search(Thread& thread, Value function) {
    if (!is_callable(thread, function))
        return thread.raise(Exc::TypeError, "argument must be callable");
    thread.state<CodecRegistry>().searches.emplace_back(function);
    return {};
}

void unregister_codec_search(Thread& thread, Value function) {
    auto& registry = thread.state<CodecRegistry>();
    auto place = std::find(registry.searches.begin(), registry.searches.end(), function);
    if (place == registry.searches.end())
        return;
    registry.searches.erase(place);
    registry.found = nullptr;
}

Result<Owned> lookup_codec(Thread& thread, std::string_view encoding) {
    auto& registry = thread.state<CodecRegistry>();
    Ref<Str> name = intern(thread, normalized(encoding));
    if (Value known = registry.found ? registry.found->get_name(*name) : Value{})
        return known;
    TRY(load_standard_search(thread, registry));
    for (size_t position = 0; position < registry.searches.size(); ++position) {
        Owned search = registry.searches[position];
        Owned codec = TRY(call(thread, search, name));
        if (codec.is_none())
            continue;
        if (!codec.is<Tuple>() || codec.as<Tuple>().length() != 4)
            return thread.raise(Exc::TypeError, "codec search functions must return 4-tuples");
        if (!registry.found)
            registry.found = make<Dict>(thread);
        TRY(registry.found->set(thread, name, codec));
        return codec;
    }
    return thread.raise(Exc::LookupError, "unknown encoding: {}", encoding);
}

Result<Owned> lookup_text_codec(Thread& thread, std::string_view encoding, const char* alternative) {
    Owned codec = TRY(lookup_codec(thread, encoding));
    Owned is_text = TRY(find_attr(thread, codec, thread.name<"_is_text_encoding">()));
    if (is_text && !TRY(is_true(thread, is_text)))
        return thread.raise(Exc::LookupError, "'{}' is not a text encoding; use {} to handle arbitrary codecs",
                            encoding, alternative);
    return codec;
}

Result<Owned> apply_codec(Thread& thread, Value codec, CodecDirection direction, Value input, std::string_view encoding,
                          Value errors) {
    bool encodes = direction == CodecDirection::Encode;
    Value function = codec.as<Tuple>()[encodes ? 0 : 1];
    Result<Owned> outcome = errors ? call(thread, function, input, errors) : call(thread, function, input);
    if (outcome.failed())
        return note_failure(thread, encodes ? "encoding" : "decoding", encoding);
    const Tuple* pair = outcome.value().as_if<Tuple>();
    if (!pair || pair->length() != 2)
        return thread.raise(Exc::TypeError, encodes ? "encoder must return a tuple (object, integer)"
                                                    : "decoder must return a tuple (object,integer)");
    return (*pair)[0];
}

}  // namespace pycore
