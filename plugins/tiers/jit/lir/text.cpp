// Traces as text, for `--set jit.dump=ir`.
#include <cinttypes>
#include <cstdio>

#include "../sites.h"

namespace pycore::jit {
namespace {

#define PYCORE_NAME(name, traits) #name,
constexpr const char* op_names[] = {PYCORE_LIR_OPS(PYCORE_NAME)};
#undef PYCORE_NAME
constexpr const char* condition_names[] = {"==", "!=", "<", ">=", "<=", ">", "u<", "u>=", "lacks", "has"};

std::string hexadecimal(uint64_t bits) {
    char text[24];
    std::snprintf(text, sizeof text, bits < 256 ? "%" PRIu64 : "%#" PRIx64, bits);
    return text;
}

bool is_listed(Op op) {
    return op != Op::Nothing && op != Op::Constant && op != Op::CurrentThread && op != Op::Virtual;
}

}  // namespace

Trace::Trace() = default;
Trace::~Trace() = default;

std::string Trace::to_text() const {
    auto operand = [&](Id id) {
        if (nodes[id].op == Op::CurrentThread)
            return std::string{"thread"};
        return nodes[id].op == Op::Constant ? hexadecimal(nodes[id].bits) : "v" + std::to_string(id);
    };
    std::string text;
    for (size_t id = 1; id < nodes.size(); ++id) {
        const Node& node = nodes[id];
        if (!is_listed(node.op))
            continue;
        text += "  v" + std::to_string(id) + "\t" + op_names[static_cast<size_t>(node.op)];
        if (node.op == Op::Load || node.op == Op::Store) {
            text += std::to_string(node.width * 8) + " [" + operand(node.a) + (node.b ? " + " + operand(node.b) : "") +
                    " + " + std::to_string(node.offset) + "]" + (node.c ? " " + operand(node.c) : "");
        } else if (node.op == Op::Guard || node.op == Op::FloatGuard || node.op == Op::Compare ||
                   node.op == Op::FloatCompare) {
            text += " " + operand(node.a) + " " + condition_names[static_cast<size_t>(node.condition)] + " " +
                    operand(node.b);
        } else {
            if (node.bits != 0 && !has(node.op, Exits))
                text += " " + hexadecimal(node.bits);
            for (Id each : {node.a, node.b, node.c})
                text += each ? " " + operand(each) : "";
            for (Id each : std::span{node.list_length ? list_of(node) : nullptr, node.list_length})
                text += " " + operand(each);
        }
        if (has(node.op, Exits))
            text += std::string{"\t-> "} + name_of(exits[node.bits].site->reason);
        text += "\n";
    }
    return text;
}

}  // namespace pycore::jit
