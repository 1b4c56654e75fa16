// The IR instructions that CPython 3.8 says in its own way.
#include "../shared/emitter.h"

#include <algorithm>

#include "wordcode.h"

namespace pycore::stack_set {
namespace {

using ir::Op;

class WordcodeEmitter final : public Emitter {
public:
    using Emitter::Emitter;

private:
    Result<size_t> emit_own(Instructions code) override {
        const ir::Instruction& instruction = code[0];
        uint32_t a = instruction.a;
        switch (instruction.op) {
        case Op::Copy:
            if (a != 2 || !has(code, 1, Op::Copy, 2))
                return 0;
            emit(DupTopTwo);
            return 2;
        case Op::GetSlice:
            need_room(1);
            emit(BuildSlice, 2);
            emit(BinarySubscr);
            return 1;
        case Op::UnpackStar:
            emit(UnpackEx, a | instruction.b << 8);
            return 1;
        case Op::Format:
            emit(FormatValue, static_cast<uint32_t>(std::ranges::find(conversions, a) - conversions) +
                                  (instruction.b ? has_format_spec : 0));
            return 1;
        case Op::MakeFunction:
            need_room(2);
            TRY(emit_constant(children_[instruction.b]));
            TRY(emit_constant(children_[instruction.b]->qualified_name));
            emit(MakeFunction, a);
            return 1;
        case Op::Call:
        case Op::CallMethod:
            if (!instruction.value)
                return 0;
            need_room(1);
            TRY(emit_constant(instruction.value));
            emit(instruction.op == Op::Call ? CallFunctionKw : CallMethodKw, a);
            return 1;
        case Op::LoadSuperAttr:
        case Op::LoadSuperMethod:
            emit(instruction.op == Op::LoadSuperAttr ? LoadSuperAttr : LoadSuperMethod,
                 writer_.name(instruction.value) << 1 | (a != 0));
            return 1;
        default:
            return 0;
        }
    }
};

}  // namespace

Result<Ref<Code>> assemble(Thread& thread, const ir::Unit& unit, std::span<const Ref<Code>> children) {
    return WordcodeEmitter{thread, unit, children}.run();
}

}  // namespace pycore::stack_set
