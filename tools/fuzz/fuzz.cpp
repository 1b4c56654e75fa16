// libFuzzer targets for everything that reads a program: `pycore-fuzz --target=NAME [libFuzzer's options] CORPUS`.
// A finding is a crash, a sanitizer's report, a SystemError, or compiled code that does not link.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "imports/marshal_format.h"
#include "pycore/embed.h"
#include "pycore/files.h"
#include "pycore/marshal.h"
#include "pycore/opcode_set.h"
#include "pycore/pipeline.h"
#include "runtime/fingerprint.h"

namespace pycore::fuzz {
namespace {

constexpr size_t envelope_size = sizeof(marshalling::Tag) + sizeof(marshalling::CodeEnvelope);

// Between them they use every rule of the bundled grammar, so a changed rule meets the code that builds its node.
constexpr std::string_view sample_programs[] = {
    "import a.b as c, d\nfrom ..e import (f as g, h)\nfrom i import *\n",
    "a = b = *c, d; e: f = 1; g += yield_; del h, i[0]; assert j, k; global m; raise n from o\n",
    "x = [a if b else c, lambda d, /, e=1, *f, g, **h: not i or j and k < l is not m, -n ** o | p ^ q & r << s + t]\n",
    "f(a, *b, c=1, **d)[e:f:g, ...].h({i: j, **k}, {l for m in n if o}, (p := 1), 'q' f'{r!s:>{t}}', b'u', None)\n",
    "@a\nclass B[T: c, *U, **V](d, e=1):\n async def f(g: h = 1, *i) -> j:\n  async with k as l: return await m\n",
    "def f(a):\n def g():\n  nonlocal a\n  yield from a\n yield\ntype T[U] = a\n",
    "for a, b in c:\n if d: break\n elif e: continue\n else: pass\nelse:\n while f: pass\n",
    "try: a\nexcept B as c: d\nelse: e\nfinally: f\ntry: a\nexcept* B: c\nwith (a as b, c): d\n",
    "match a:\n case [1, -2 + 3j, *b] | (None, b) as c if d: e\n case {'f': G.h, **i}: j\n case K(l, m=_): n\n",
};

struct Session {
    Configuration configuration;
    std::unique_ptr<Interpreter> interpreter;
    int grammar_file = -1;
    void (*target)(std::string_view) = nullptr;
};
Session* session = nullptr;

[[noreturn]] void report(const std::string& finding) {
    std::fprintf(stderr, "pycore-fuzz: %s\n", finding.c_str());
    std::abort();
}

Thread& running_thread() {
    if (std::string problem;
        !session->interpreter && !(session->interpreter = Interpreter::create(session->configuration, problem)))
        report(problem);
    return session->interpreter->main_thread();
}

// Drops the exception of a step that refused its input.
template <class T>
bool is_accepted(Thread& thread, const Result<T>& outcome) {
    if (outcome.ok() == static_cast<bool>(thread.exception))
        report("a result disagrees with the pending exception");
    if (outcome.ok())
        return true;
    if (thread.exception_is(Exc::SystemError))
        report("SystemError: " + take_error(thread).message);
    thread.take_exception();
    return false;
}

Result<void> link_and_list(Thread& thread, Code& code) {
    TRY(code.link(thread));
    for (const ListedInstruction& instruction : TRY(list_instructions(thread, code)))
        code.span_at(static_cast<int>(instruction.offset));
    for (Value constant : *code.constants) {
        if (Code* child = constant.as_if<Code>())
            TRY(link_and_list(thread, *child));
    }
    return {};
}

Result<Ref<Code>> compile(Thread& thread, std::string_view text, Source::Origin origin, const CompileOptions& options) {
    Ref<Str> filename = Str::from(thread, "<fuzz>");
    Ref<Code> code = TRY(compile_source(thread, TRY(Source::decode(thread, text, origin, *filename)), options));
    if (link_and_list(thread, *code).failed())
        report("compiled code does not link: " + take_error(thread).message);
    return code;
}

// The input's size chooses the mode and flags, so that any Python file is a seed as it is.
void fuzz_parser(std::string_view input) {
    constexpr CompileOptions choices[] = {
        {},
        {.flags = ParseOptions::type_comments | CompileOptions::future_annotations},
        {.flags = CompileOptions::allow_top_level_await | ParseOptions::barry_as_bdfl, .optimize = 2},
        {.mode = ParseMode::Expression},
        {.feature_version = 7},
        {.mode = ParseMode::Interactive,
         .flags = ParseOptions::allow_incomplete_input | ParseOptions::dont_imply_dedent},
        {},
    };
    Thread& thread = running_thread();
    Source::Origin origin = input.size() % 2 == 0 ? Source::Origin::Bytes : Source::Origin::Script;
    is_accepted(thread, compile(thread, input, origin, choices[input.size() % std::size(choices)]));
}

void write_grammar(std::string_view text) {
    if (ftruncate(session->grammar_file, 0) != 0 || pwrite(session->grammar_file, text.data(), text.size(), 0) < 0)
        report("cannot write the grammar");
}

// The parser reads its file again for as long as it refuses it, which saves starting an interpreter for most inputs.
bool has_kept_grammar(Thread& thread) {
    constexpr size_t blank_lines = 9999;  // Puts the fault on a line that no input reaches.
    write_grammar(std::string(blank_lines, '\n') + "?");
    return compile(thread, "", Source::Origin::Text, {}).ok() ||
           take_error(thread).message.find(":10000:") == std::string::npos;
}

void fuzz_grammar(std::string_view input) {
    Thread& thread = running_thread();
    write_grammar(input);
    for (std::string_view program : sample_programs) {
        Result<Ref<Code>> code = compile(thread, program, Source::Origin::Text, {});
        bool is_refused = code.failed() && thread.exception_is(plugin_error(thread));
        is_accepted(thread, code);
        if (is_refused && !has_kept_grammar(thread))
            return;
    }
    session->interpreter.reset();
}

// The input is read as it is, and then as the parts of a code object whose fingerprint and checksum are right.
void fuzz_cache(std::string_view input) {
    Thread& thread = running_thread();
    is_accepted(thread, unmarshal(thread, input));
    marshalling::CodeEnvelope envelope{code_fingerprint(thread), stable_hash(input),
                                       static_cast<uint32_t>(input.size())};
    std::string sealed(1, static_cast<char>(marshalling::Tag::Code));
    sealed.append(reinterpret_cast<const char*>(&envelope), sizeof envelope).append(input);
    Result<Owned> code = unmarshal(thread, sealed);
    if (is_accepted(thread, code) && is_accepted(thread, link_and_list(thread, code.value().as<Code>())))
        is_accepted(thread, marshal(thread, code.value()));
}

// Turns a folder of Python sources into inputs for the cache target.
void compile_seeds(const std::string& folder) {
    Thread& thread = running_thread();
    for (const std::string& name : files::list(folder)) {
        std::string path = files::join(folder, name);
        Result<Ref<Code>> code = compile(thread, files::read(path).value_or(""), Source::Origin::Bytes, {});
        Result<Ref<Bytes>> bytes = code.ok() ? marshal(thread, code.value()) : Raised{};
        if (is_accepted(thread, bytes))
            files::write_atomically(path, bytes.value()->view().substr(envelope_size));
    }
}

std::string_view option(std::span<char*> arguments, std::string_view prefix) {
    auto found = std::ranges::find_if(arguments, [&](std::string_view word) { return word.starts_with(prefix); });
    return found == arguments.end() ? "" : *found + prefix.size();
}

void start(std::span<char*> arguments) {
    session = new Session;
    Configuration& configuration = session->configuration;
    configuration.options.imports_site = false;
    configuration.options.hash_seed = 0;
    configuration.host.write_error = [](std::string_view) {};
    std::string_view target = option(arguments, "--target=");
    if (std::string_view opcodes = option(arguments, "--opcodes="); !opcodes.empty())
        configuration.variant.opcodes = opcodes;
    if (target == "descent" || target == "pgen") {
        configuration.variant.parser = target;
        session->target = fuzz_parser;
    } else if (target == "grammar") {
        session->grammar_file = memfd_create("grammar", MFD_CLOEXEC);
        configuration.variant.parser = "pgen";
        configuration.variant.settings["pgen.grammar"] = "/proc/self/fd/" + std::to_string(session->grammar_file);
        session->target = fuzz_grammar;
    } else if (target == "cache") {
        session->target = fuzz_cache;
    } else {
        std::fputs("pycore-fuzz: choose --target=descent, pgen, grammar or cache\n", stderr);
        std::exit(2);
    }
    if (std::string_view folder = option(arguments, "--compile-seeds="); !folder.empty()) {
        compile_seeds(std::string{folder});
        std::exit(0);
    }
    // libFuzzer counts the coverage of the plugins that are loaded by now.
    session->target("pass\n");
}

}  // namespace
}  // namespace pycore::fuzz

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer chose these signatures.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    pycore::fuzz::start({*argv, static_cast<size_t>(*argc)});
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    pycore::fuzz::session->target({reinterpret_cast<const char*>(data), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
