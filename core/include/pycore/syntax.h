// From source text to a syntax tree: the interfaces of tokenizers and parsers, and their errors.
#pragma once

#include <memory>

#include "pycore/ast.h"
#include "pycore/token.h"

namespace pycore {

// What compile() calls "exec", "eval", "single" and "func_type".
enum class ParseMode : uint8_t { Module, Expression, Interactive, FunctionType };

struct ParseOptions {
    // The bits of compile()'s flags that concern syntax. Others are ignored.
    static constexpr uint32_t dont_imply_dedent = 0x200;
    static constexpr uint32_t type_comments = 0x1000;
    static constexpr uint32_t allow_incomplete_input = 0x4000;
    static constexpr uint32_t barry_as_bdfl = 0x400000;

    bool has(uint32_t flag) const { return (flags & flag) != 0; }

    ParseMode mode = ParseMode::Module;
    uint32_t flags = 0;
    int feature_version = 13;  // Syntax newer than Python 3.N is refused.
};

// A program's text as UTF-8, with no zero byte, whose lines end in "\n" alone.
// Bytes that are not UTF-8 may remain: they are an error in a name or a literal, but not in a comment.
struct Source {
    enum class Origin : uint8_t {
        Text,    // Already UTF-8: a coding line means nothing.
        Bytes,   // Given to compile(), or imported.
        Script,  // The file that the command runs. Differs from Bytes in the wording of errors.
    };

    static Result<Source> decode(Thread& thread, std::string_view bytes, Origin origin, Str& filename);
    static Result<Source> from(Thread& thread, const Str& text, Str& filename);

    std::string_view line(int number) const;  // With its newline. Empty if there is no such line.
    // Raises a SyntaxError, or a subclass, that quotes the line and counts columns in characters.
    Raised raise(Thread& thread, Span span, std::string_view message, Exc kind = Exc::SyntaxError,
                 bool quotes_newline = true) const;
    // The same, quoting from an earlier line on. Columns then count from the start of that.
    Raised raise_quoting(Thread& thread, int first_line, Span span, std::string_view message,
                         Exc kind = Exc::SyntaxError, bool quotes_newline = true) const;

    std::string text;
    Ref<Str> filename;
    bool is_script = false;
    std::string encoding{};  // What the bytes were written in, if a coding line or a byte order mark says so.
};

struct TokenizeOptions {
    bool keeps_trivia = false;  // Also gives Comment and BlankLine tokens.
    bool type_comments = false;
    std::span<const std::string_view> extra_operators{};  // Each becomes a TokenKind::Operator. Longest first.
};

struct Tokenizer {
    const char* name = nullptr;
    // A fault in the text goes into the list. Only other failures are raised.
    Result<TokenList> (*tokenize)(Thread&, const Source&, const TokenizeOptions&) = nullptr;
};

struct Parser {
    const char* name = nullptr;
    // Sets the tree's root. Takes its tokens from the tokenizer that it is given.
    Result<void> (*parse)(Thread&, const Source&, const ParseOptions&, const Tokenizer&, ast::Tree&) = nullptr;
    // Optional: the concrete parse tree, as indented text.
    Result<std::string> (*show_concrete)(Thread&, const Source&, const ParseOptions&, const Tokenizer&) = nullptr;
};

// Runs the variant's tokenizer and parser.
Result<std::unique_ptr<ast::Tree>> parse(Thread& thread, Source source, const ParseOptions& options = {});
// A validated tree from an `_ast` object, whose class must suit the mode.
Result<std::unique_ptr<ast::Tree>> tree_from_objects(Thread& thread, Value object, ParseMode mode, Str& filename);

// For the stages after parsing. As in CPython, the line is read from the file, and columns count bytes.
Raised raise_syntax_error(Thread& thread, Str& filename, Span span, std::string_view message);
// Issues a SyntaxWarning. If the filters make that an error, raises a SyntaxError in its place.
Result<void> warn_syntax(Thread& thread, Str& filename, Span span, std::string_view message);

// What the `_ast` module offers to the core, under this interface's name.
struct AstObjects {
    static constexpr const char* interface = "ast-objects";

    Result<Owned> (*to_objects)(Thread&, const ast::Tree&);
    Result<void> (*from_objects)(Thread&, Value object, ParseMode, ast::Tree&);
    Type& (*base_class)(Thread&);
};

}  // namespace pycore
