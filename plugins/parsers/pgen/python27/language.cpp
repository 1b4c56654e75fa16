// What 2.7 needs of the parser besides rules: `from __future__` acts as the text is read, and errors are its own.
#include "../language.h"

#include "builders.h"

namespace pycore::pgen::python27 {
namespace {

#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char grammar[] = {
#embed "python27.gram"
};

std::vector<Builder> builders() {
    std::vector<Builder> all;
    for (std::span<const Builder> group : {statement_builders(), expression_builders()})
        all.insert(all.end(), group.begin(), group.end());
    return all;
}

// The compiler checks that these imports are in their proper place.
uint32_t imported_features(const parsing::Context& context) {
    uint32_t features = 0;
    if (context.source.text.find("__future__") == std::string::npos)
        return features;
    std::span<const Token> tokens = context.list.tokens;
    auto is = [&](size_t position, std::string_view text) { return context.text_of(tokens[position]) == text; };
    for (size_t at = 0; at + 3 < tokens.size(); ++at) {
        if (!is(at, "from") || !is(at + 1, "__future__") || !is(at + 2, "import"))
            continue;
        for (at += 3; at + 1 < tokens.size() && tokens[at].kind != TokenKind::Newline && !is(at, ";"); ++at) {
            if (!is(at - 1, "as"))
                features |= is(at, "print_function")     ? print_function
                            : is(at, "unicode_literals") ? unicode_literals
                                                         : 0;
        }
    }
    return features;
}

void prepare(parsing::Context& context) {
    context.features = context.options.flags | imported_features(context);
    if (context.features & print_function)
        context.unreserved_word = "print";
    // 2.7 puts a string of several lines, and whatever starts with it, on its last line and in no column.
    for (Token& token : context.list.tokens) {
        if (token.span.line != token.span.end_line)
            token.span = {token.span.end_line, -1, token.span.end_line, token.span.end_column};
    }
    if (context.options.mode != ParseMode::Interactive)
        context.end_as_at_empty_line();
}

// Whether the tokenizer had looked past the end of the text when it made this token.
bool saw_end(const parsing::Context& context, const Token& token) {
    std::string_view text = context.text_of(token);
    bool is_closed = text == "\n" || (token.kind == TokenKind::String && text.size() > 2);
    return token.offset + token.length == context.source.text.size() && !is_closed;
}

Raised reject(parsing::Context& context, const Token& stuck, bool wants_indent) {
    if (stuck.kind == TokenKind::Error)
        return context.thread.raise_exception(context.list.error);
    Span place = stuck.span;
    if (place.end_column < 0) {

        std::string_view line = context.source.line(place.line);
        place.end_column =
            line.empty() ? 0 : static_cast<int32_t>(context.source.text.data() + stuck.offset - line.data());
    }

    auto fail = [&](std::string_view message, Exc kind) {
        return context.source.raise(context.thread, place, message, kind);
    };
    if (place.line <= 1 && saw_end(context, stuck))
        return fail("unexpected EOF while parsing", Exc::SyntaxError);
    if (wants_indent)
        return fail("expected an indented block", Exc::IndentationError);
    if (stuck.kind == TokenKind::Indent || stuck.kind == TokenKind::Dedent)
        return fail(stuck.kind == TokenKind::Indent ? "unexpected indent" : "unexpected unindent",
                    Exc::IndentationError);
    return fail("invalid syntax", Exc::SyntaxError);
}

}  // namespace

constexpr Language language{"python27.gram", {grammar, sizeof(grammar)}, builders, prepare, reject};

}  // namespace pycore::pgen::python27
