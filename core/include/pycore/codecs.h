// Between text and bytes. UTF-8, Latin-1 and ASCII with the standard error handlers run no Lib code.
#pragma once

#include "pycore/bytes.h"
#include "pycore/str.h"

namespace pycore {

Result<Ref<Str>> decode(Thread& thread, std::string_view bytes, std::string_view encoding = "utf-8",
                        std::string_view errors = "strict");
Result<Ref<Bytes>> encode(Thread& thread, const Str& text, std::string_view encoding = "utf-8",
                          std::string_view errors = "strict");
// With `consumed`, an incomplete sequence at the end is left for the next call.
Result<Ref<Str>> decode_utf8(Thread& thread, std::string_view bytes, std::string_view errors = "strict",
                             size_t* consumed = nullptr);
Result<std::string> to_utf8(Thread& thread, const Str& text, std::string_view errors = "strict");

// codecs.lookup(), which imports `encodings` on first use.
Result<Owned> lookup_codec(Thread& thread, std::string_view encoding);
// Also refuses a codec that is not between text and bytes, suggesting `alternative`.
Result<Owned> lookup_text_codec(Thread& thread, std::string_view encoding, const char* alternative);

Result<Owned> fspath(Thread& thread, Value path);
// A str, bytes or os.PathLike as the system takes it. Raises ValueError on a zero byte. Str::from() is the inverse.
Result<std::string> to_system_path(Thread& thread, Value path);

}  // namespace pycore
