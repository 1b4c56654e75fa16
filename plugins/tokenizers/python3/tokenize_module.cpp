// The `_tokenize` module, through which Lib's `tokenize` reads a program a line at a time.
#include <algorithm>

#include "pycore/api.h"
#include "pycore/codecs.h"
#include "scanner.h"

namespace pycore::python3 {
namespace {

class TokenStream final : LineReader {
public:
    TokenStream(Thread& thread, Value read, std::optional<std::string> encoding, bool keeps_trivia)
        : readline{read}, encoding_{std::move(encoding)}, keeps_trivia_{keeps_trivia},
          source_{.text = {}, .filename = Str::from(thread, "<string>")},
          scanner_{thread, source_, {.keeps_trivia = keeps_trivia}, this} {}

    // Gives empty at the end.
    Result<Owned> next(Thread& thread) {
        if (is_running_)
            return thread.raise(Exc::ValueError, "tokenizer already executing");
        if (is_finished_)
            return Owned{};
        thread_ = &thread;
        scanner_.move_to(thread);
        Token token;
        is_running_ = true;
        Result<void> scanned = scanner_.next(token);
        is_running_ = false;
        is_finished_ = scanned.failed() || token.kind == TokenKind::End;
        return scanned.ok() ? describe(token) : reword_failure();
    }

    Owned readline;

private:
    Result<void> read_line() override {
        Result<Owned> result = call(*thread_, Owned{readline});
        if (result.failed())
            return thread_->catch_exception(Exc::StopIteration) ? Result<void>{} : Raised{};
        Owned line = result.value();
        if (encoding_ ? !line.is<Bytes>() : !line.is<Str>())
            return thread_->raise(Exc::TypeError, "readline() returned a non-{} object",
                                  encoding_ ? "bytes" : "string");
        if (encoding_)
            line = TRY(decode(*thread_, line.as<Bytes>().view(), *encoding_, "replace"));
        std::string text = TRY(to_utf8(*thread_, line.as<Str>()));
        if (text.empty())
            return {};
        if (text.find('\0') != std::string::npos)
            return source_.raise(*thread_, {scanner_.line() + 1, -1, scanner_.line() + 1, -1},
                                 "source code cannot contain null bytes");
        if (source_.text.size() + text.size() >= INT32_MAX)
            return thread_->raise(Exc::OverflowError, "source code is too large");
        has_added_newline_ = !text.ends_with('\n');
        source_.text.append(text).append(has_added_newline_ ? "\n" : "");
        return {};
    }

    // The module has its own words and places for the faults that a parser would describe.
    Raised reword_failure() {
        using Fault = TokenList::Fault;
        Thread& thread = *thread_;
        bool is_early_end = scanner_.fault() == Fault::OpenBracket || scanner_.fault() == Fault::EndOfText;
        if (!is_early_end && scanner_.fault() != Fault::Misplaced)
            return Raised{};
        Ref<Exception> error = thread.take_exception();
        Owned message = TRY(get_attr(thread, error, "msg"));
        bool is_continuation = message.as<Str>().bytes().starts_with("unexpected character");
        if (!is_early_end && !is_continuation && &type_of(thread, error) == &thread.type(Exc::SyntaxError))
            return thread.restore(error);
        std::string_view line = scanner_.fault() == Fault::OpenBracket && !scanner_.is_in_fstring()
                                    ? ""
                                    : std::string_view{source_.text}.substr(scanner_.line_start());
        Owned text = is_early_end ? Owned{None} : Owned{Str::from(thread, line.substr(0, line.size() - 1))};
        if (is_early_end)
            message = Str::from(thread, "unexpected EOF in multi-line statement");
        Owned location = pack(thread, source_.filename, scanner_.line(), characters_in(line), text, None, None);
        return thread.raise_exception(TRY(call(thread, type_of(thread, error), message, location)).cast<Exception>());
    }

    static Index characters_in(std::string_view utf8) {
        return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
    }

    // Counts on from the last answer, so that a long line takes linear time.
    Index column_at(size_t line_start, size_t offset) {
        if (counted_from_ != line_start || counted_to_ > offset) {
            counted_from_ = counted_to_ = line_start;
            count_ = 0;
        }
        count_ += characters_in(std::string_view{source_.text}.substr(counted_to_, offset - counted_to_));
        counted_to_ = offset;
        return count_;
    }

    Value lines_from(size_t start) {
        size_t end = source_.text.size() - has_added_newline_;
        if (!lines_ || lines_start_ != start || lines_end_ != end)
            lines_ = Str::from(*thread_, std::string_view{source_.text}.substr(start, end - std::min(start, end)));
        lines_start_ = start;
        lines_end_ = end;
        return lines_;
    }

    Result<Owned> describe(const Token& token) {
        using enum TokenKind;
        Thread& thread = *thread_;
        TokenKind kind = keeps_trivia_ && token.kind > Dedent && token.kind < Operator ? Operator : token.kind;
        auto tuple = [&](std::string_view text, Index line, Index column, Index end_line, Index end_column,
                         Value lines) {
            return pack(thread, static_cast<int>(kind), text, pack(thread, line, column),
                        pack(thread, end_line, end_column), lines);
        };
        Span span = token.span;
        if (keeps_trivia_ && (kind == End || (kind == Dedent && scanner_.is_exhausted())))
            return tuple("", span.line + 1, 0, span.line + 1, 0, *thread.builtins.empty_str);
        if (span.column < 0)
            return tuple("", span.line, -1, span.line, -1,
                         lines_from(scanner_.is_exhausted() ? source_.text.size() : scanner_.line_start()));

        std::string_view text = token.text_in(source_.text);
        if (kind == Newline && !keeps_trivia_)
            text.remove_suffix(1);
        size_t first_line = token.offset - span.column;
        Index column = column_at(first_line, token.offset);
        Index end_column = column_at(scanner_.line_start(), token.offset + text.size());
        if (keeps_trivia_ && has_added_newline_ && (kind == Newline || kind == BlankLine)) {
            end_column = column + 1;
            text = "";
        }
        return tuple(text, span.line, column, span.end_line, end_column, lines_from(first_line));
    }

    Thread* thread_ = nullptr;
    std::optional<std::string> encoding_;
    bool keeps_trivia_;
    bool has_added_newline_ = false;
    bool is_running_ = false;
    bool is_finished_ = false;
    Source source_;
    Scanner scanner_;
    Ref<Str> lines_;
    size_t lines_start_ = 0;
    size_t lines_end_ = 0;
    size_t counted_from_ = 0;
    size_t counted_to_ = 0;
    Index count_ = 0;
};

struct TokenIterator : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(stream->readline); }
    std::unique_ptr<TokenStream> stream;
};

Result<Owned> iterator_new(Thread& thread, Type& cls, Value readline, bool extra_tokens,
                           std::optional<std::string> encoding) {
    Ref<TokenIterator> iterator = make_as<TokenIterator>(thread, cls);
    iterator->stream = std::make_unique<TokenStream>(thread, readline, std::move(encoding), extra_tokens);
    return iterator;
}

constexpr MethodDef iterator_methods[] = {
    method<"__new__(cls, readline, /, *, extra_tokens, encoding=<unset>)", iterator_new>(
        "Tokenizes the lines that readline gives: bytes if there is an encoding, and otherwise text."),
};

constinit const TypeSpec TokenIterator::spec{
    .name = "_tokenize.TokenizerIter",
    .layout = &layout_of<TokenIterator>,
    .methods = iterator_methods,
    .slots =
        [](Slots& slots) {
            slots.iter = iterate_self;
            slots.next = [](Thread& thread, Value self) { return self.as<TokenIterator>().stream->next(thread); };
        },
};

constexpr ModuleSpec module_spec{
    .name = "_tokenize",
    .doc = "The scanner behind the tokenize module.",
    .initialize = [](Thread& thread, Module& module) { return module.add_type(thread, thread.type<TokenIterator>()); },
};

}  // namespace
}  // namespace pycore::python3

PYCORE_MODULE(pycore::python3::module_spec)
