// The classic opcode set: the stack machine in CPython 2.7's encoding, for that dialect.
#include "../handlers/handlers.h"
#include "bytecode.h"
#include "pycore/control_style.h"
#include "pycore/dict.h"
#include "pycore/operations.h"

namespace pycore::stack_set {
namespace {

Step load_none() { return Owned{None}; }

// The sources are the callee, the positional arguments, and then what the CallShape says.
Step call_shaped(Thread& thread, Immediate shape, Sources sources) {
    size_t shaped = shape / OneKeyword * 2 + std::popcount<uint32_t>(shape % OneKeyword);
    if (sources.count <= shaped)
        return Step::miss();
    size_t next = 1;
    Ref<List> positional = make<List>(thread);
    while (next < sources.count - shaped)
        TRY(positional->append(thread, sources[next++]));
    Ref<Dict> keywords = make<Dict>(thread);
    for (uint32_t left = shape / OneKeyword; left > 0; --left, next += 2)
        TRY(keywords->set(thread, sources[next], sources[next + 1]));
    if (shape & SpreadsKeywords)
        TRY(merge_keywords(thread, *keywords, sources[sources.count - 1], sources[0]));
    Value arguments = positional;
    if ((shape & SpreadsPositional) && is_iterable(thread, sources[next]))
        TRY(positional->extend(thread, sources[next]));
    else if (shape & SpreadsPositional)
        arguments = sources[next];  // The call refuses it, and names the callee.
    Step step = resolve_spread_call(thread, sources[0], arguments, keywords.get());
    if (step.kind != StepKind::Raise)
        sources.release();
    return step;
}

constexpr Opcode own_opcodes[] = {
    opcode<load_none>("LOAD_NONE", "", "Gives None, for a bound that a slice lacks."),
    opcode<call_shaped>("CALL_SHAPED", "shape, callee and arguments", "Calls with keywords, * or **.", IsCall),
};

Result<void> install(Registry& registry) {
    TRY(registry.require("dialect", "2.7"));
    registry.offer(classic_shapes, &encoding);
    return install_set(registry, own_opcodes);
}

}  // namespace

PYCORE_PLUGIN(.name = "classic", .summary = "Bytecode of one and three bytes for a stack machine, as in CPython 2.7.",
              .settings = handlers::settings, .install = install)

}  // namespace pycore::stack_set
