// Tokens, as a tokenizer gives them to a parser.
#pragma once

#include <string_view>
#include <vector>

#include "pycore/exception.h"
#include "pycore/span.h"

// X(enumerator, name in the `token` module, spelling), in that module's order.
// clang-format off
#define PYCORE_TOKENS(X) \
    X(End, "ENDMARKER", "") X(Name, "NAME", "") X(Number, "NUMBER", "") X(String, "STRING", "") \
    X(Newline, "NEWLINE", "") X(Indent, "INDENT", "") X(Dedent, "DEDENT", "") \
    X(LeftParen, "LPAR", "(") X(RightParen, "RPAR", ")") X(LeftBracket, "LSQB", "[") X(RightBracket, "RSQB", "]") \
    X(Colon, "COLON", ":") X(Comma, "COMMA", ",") X(Semicolon, "SEMI", ";") X(Plus, "PLUS", "+") \
    X(Minus, "MINUS", "-") X(Star, "STAR", "*") X(Slash, "SLASH", "/") X(Bar, "VBAR", "|") X(Ampersand, "AMPER", "&") \
    X(Less, "LESS", "<") X(Greater, "GREATER", ">") X(Equal, "EQUAL", "=") X(Dot, "DOT", ".") \
    X(Percent, "PERCENT", "%") X(LeftBrace, "LBRACE", "{") X(RightBrace, "RBRACE", "}") \
    X(EqualEqual, "EQEQUAL", "==") X(NotEqual, "NOTEQUAL", "!=") X(LessEqual, "LESSEQUAL", "<=") \
    X(GreaterEqual, "GREATEREQUAL", ">=") X(Tilde, "TILDE", "~") X(Caret, "CIRCUMFLEX", "^") \
    X(ShiftLeft, "LEFTSHIFT", "<<") X(ShiftRight, "RIGHTSHIFT", ">>") X(DoubleStar, "DOUBLESTAR", "**") \
    X(PlusEqual, "PLUSEQUAL", "+=") X(MinusEqual, "MINEQUAL", "-=") X(StarEqual, "STAREQUAL", "*=") \
    X(SlashEqual, "SLASHEQUAL", "/=") X(PercentEqual, "PERCENTEQUAL", "%=") X(AmpersandEqual, "AMPEREQUAL", "&=") \
    X(BarEqual, "VBAREQUAL", "|=") X(CaretEqual, "CIRCUMFLEXEQUAL", "^=") X(ShiftLeftEqual, "LEFTSHIFTEQUAL", "<<=") \
    X(ShiftRightEqual, "RIGHTSHIFTEQUAL", ">>=") X(DoubleStarEqual, "DOUBLESTAREQUAL", "**=") \
    X(DoubleSlash, "DOUBLESLASH", "//") X(DoubleSlashEqual, "DOUBLESLASHEQUAL", "//=") X(At, "AT", "@") \
    X(AtEqual, "ATEQUAL", "@=") X(Arrow, "RARROW", "->") X(Ellipsis, "ELLIPSIS", "...") \
    X(ColonEqual, "COLONEQUAL", ":=") X(Exclamation, "EXCLAMATION", "!") \
    X(Operator, "OP", "") /* One that Python does not have. */ \
    X(TypeIgnore, "TYPE_IGNORE", "") X(TypeComment, "TYPE_COMMENT", "") X(SoftKeyword, "SOFT_KEYWORD", "") \
    X(FStringStart, "FSTRING_START", "") X(FStringMiddle, "FSTRING_MIDDLE", "") X(FStringEnd, "FSTRING_END", "") \
    X(Comment, "COMMENT", "") X(BlankLine, "NL", "") X(Error, "ERRORTOKEN", "")
// clang-format on

namespace pycore {

// Keywords are Names: which words are reserved is the parser's business.
enum class TokenKind : uint8_t {
#define PYCORE_TOKEN_ENUMERATOR(enumerator, name, spelling) enumerator,
    PYCORE_TOKENS(PYCORE_TOKEN_ENUMERATOR)
#undef PYCORE_TOKEN_ENUMERATOR
        Count,
};

const char* name_of(TokenKind kind);
std::string_view spelling_of(TokenKind kind);  // Empty unless it is an operator or a delimiter.

struct Token {
    std::string_view text_in(std::string_view source) const { return {source.data() + offset, length}; }

    TokenKind kind = TokenKind::End;
    uint8_t depth = 0;    // How many brackets are open after it.
    uint16_t symbol = 0;  // For the parser's own use.
    uint32_t offset = 0;  // In the source's text.
    uint32_t length = 0;
    Span span;  // The columns of an Indent, a Dedent and the End are unknown.
};

// The last token is End or Error. A fault in the text waits here until the parser reaches it,
// since a syntax error before it may be the one to report.
struct TokenList {
    enum class Fault : uint8_t {
        None,
        Malformed,    // Outranks a syntax error that comes before it.
        Misplaced,    // Does not: bad indentation or line continuation, or any fault inside an f-string.
        OpenBracket,  // The text ended inside brackets. The Error token has the innermost one's span.
        EndOfText,    // It ended after a backslash.
        OpenString,   // It ended inside a string that more text could close. Otherwise like Malformed.
    };

    std::vector<Token> tokens;
    std::vector<Token> type_ignores;  // Each one's text is what follows `# type: ignore`.
    Fault fault = Fault::None;
    Ref<Exception> error;
};

}  // namespace pycore
