// What the JIT shows of its work: dumps, a perf map and counts.
#include <unistd.h>

#include <cstdio>

#include "jit.h"

namespace pycore::jit {
namespace {

std::string title_of(const Site& site) {
    const Position& position = site.snapshot->position;
    Frame standing{.code = position.scope->code, .pc = position.pc};
    std::string names;
    for (const Scope* scope = position.scope; scope; scope = scope->caller)
        names = scope->code->qualified_name->utf8() + (names.empty() ? "" : ">") + names;
    return names + ":" + std::to_string(standing.line()) + " (" + name_of(site.reason) + ")";
}

void add_counts(std::string& text, const char* title, const uint64_t* counts) {
    uint64_t total = 0;
    std::string parts;
    for (size_t reason = 0; reason < static_cast<size_t>(Reason::Count); ++reason) {
        total += counts[reason];
        if (counts[reason] != 0)
            parts +=
                std::string{"  "} + name_of(static_cast<Reason>(reason)) + ": " + std::to_string(counts[reason]) + "\n";
    }
    text += title + (": " + std::to_string(total)) + "\n" + parts;
}

}  // namespace

void Jit::describe(const Trace& trace, const Site& site, std::span<const std::byte> instructions) const {
    if (options.dumps_ir || options.dumps_code)
        std::fprintf(stderr, "trace %s, %zu bytes at %p\n", title_of(site).c_str(), instructions.size(),
                     static_cast<const void*>(instructions.data()));
    if (options.dumps_ir)
        std::fputs(trace.to_text().c_str(), stderr);
    for (size_t position = 0; options.dumps_code && position < instructions.size(); ++position)
        std::fprintf(stderr, " 0x%02x%s", static_cast<unsigned>(instructions[position]),
                     position % 16 == 15 || position + 1 == instructions.size() ? "\n" : "");
    if (!options.writes_perf_map)
        return;
    // perf looks for it in this place and no other.
    if (FILE* map = std::fopen(("/tmp/perf-" + std::to_string(getpid()) + ".map").c_str(), "ae")) {
        std::fprintf(map, "%zx %zx py::%s\n", reinterpret_cast<size_t>(instructions.data()), instructions.size(),
                     title_of(site).c_str());
        std::fclose(map);
    }
}

std::string Jit::report() const {
    std::string text;
    add_counts(text, "traces compiled, by where they start", statistics.traces);
    add_counts(text, "bail-outs to the interpreter, by reason", statistics.bail_outs);
    auto add = [&](const char* title, uint64_t count) { text += title + (": " + std::to_string(count)) + "\n"; };
    add("instructions compiled", statistics.instructions);
    add("  of those, left to the interpreter's bodies", statistics.stepped_instructions);
    add("units invalidated", statistics.invalidations);
    add("traces given up", statistics.failures);
    add("bytes of machine code", memory_ ? memory_->bytes_in_use() : 0);
    return text;
}

}  // namespace pycore::jit
