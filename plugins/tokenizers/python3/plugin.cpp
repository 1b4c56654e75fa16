#include "pycore/plugin.h"

#include "scanner.h"

namespace pycore::python3 {
namespace {

Result<TokenList> tokenize(Thread& thread, const Source& source, const TokenizeOptions& options) {
    constexpr size_t usual_bytes_per_token = 6;
    TokenList list;
    list.tokens.reserve(source.text.size() / usual_bytes_per_token + 8);
    Scanner scanner{thread, source, options};
    for (;;) {
        if (list.tokens.size() == list.tokens.capacity())
            TRY(check_allocation(thread, 2 * list.tokens.size(), sizeof(Token)));
        Token& token = list.tokens.emplace_back();
        if (scanner.next(token).failed()) {
            list.fault = scanner.fault();
            if (list.fault == TokenList::Fault::None)
                return Raised{};
            list.error = thread.take_exception();
            return list;
        }
        if (token.kind == TokenKind::End)
            return list;
        if (token.kind == TokenKind::TypeIgnore) {
            list.type_ignores.push_back(token);
            list.tokens.pop_back();
        }
    }
}

constexpr Tokenizer tokenizer{.name = "python3", .tokenize = tokenize};

}  // namespace
}  // namespace pycore::python3

PYCORE_PLUGIN(
        .name = "python3", .summary = "The tokenizer for Python 3.13.",
        .install = [](pycore::Registry& registry) { return registry.add(pycore::python3::tokenizer); })
