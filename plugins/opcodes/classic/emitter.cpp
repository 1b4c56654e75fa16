// The IR that CPython 2.7 says in its own way. The compiler has been asked for its shapes of calls and dicts.
#include "../shared/emitter.h"

#include <algorithm>

#include "bytecode.h"
#include "pycore/control_style.h"
#include "pycore/exception.h"

namespace pycore::stack_set {
namespace {

using ir::Op;

constexpr uint32_t max_arguments = 255;

const Tuple* constant_tuple(Instructions code, size_t position) {
    return has(code, position, Op::LoadConst) ? code[position].value.as_if<Tuple>() : nullptr;
}

// How many instructions at the start gather a closure for a MakeFunction that comes next.
size_t closure_length(Instructions code) {
    size_t cells =
        std::ranges::find_if(code, [](const auto& each) { return each.op != Op::LoadClosure; }) - code.begin();
    return cells > 0 && has(code, cells, Op::BuildTuple, cells) ? cells + 1 : 0;
}

bool is_plain_load(Op op) {
    return op == Op::LoadConst || op == Op::LoadLocal || op == Op::LoadName || op == Op::LoadGlobal ||
           op == Op::LoadCell;
}

class ClassicEmitter final : public Emitter {
public:
    using Emitter::Emitter;

private:
    Result<size_t> emit_own(Instructions code) override {
        if (size_t count = TRY(emit_slice(code)))
            return count;
        if (size_t count = TRY(emit_defaults(code)))
            return count;
        const ir::Instruction& first = code[0];
        switch (first.op) {
        case Op::Copy:
            return emit_copy(code);
        case Op::Swap:
            if (first.a == 4 && has(code, 1, Op::Swap, 3) && has(code, 2, Op::Swap, 2))
                return replace(3, RotFour);
            return first.a == 2 && code.size() > 1 && code[1].op == Op::DictAdd ? emit_map_add(2, code[1].a) : 0;
        case Op::DictAdd:
            emit(RotTwo);
            return emit_map_add(1, first.a);
        case Op::BuildDict:
            return first.a == 0 ? replace(1, BuildMap, std::min<uint32_t>(first.b, UINT16_MAX)) : 0;
        case Op::BuildList:
            return emit_constant_list(code);
        case Op::MatchException:
            return replace(1, CompareOperation, compare_exception);
        case Op::MakeFunction:
            need_room(1 + default_count_);
            TRY(emit_constant(children_[first.b]));
            if ((first.a & ~ir::Closure) != (default_count_ > 0 ? ir::Defaults : 0))
                return raise_unsupported(thread_, encoding.set_name, "this form of function");
            return replace(1, first.a & ir::Closure ? uint8_t{MakeClosure} : MakeFunction,
                           std::exchange(default_count_, 0));
        case Op::Call:
            return emit_call(first);
        case Op::CallSpread:
            return replace(1, before_spread_calls + (SpreadsPositional | (first.a ? SpreadsKeywords : 0)));
        case Op::Intrinsic:
            return emit_intrinsic(code);
        default:
            return 0;
        }
    }

    size_t replace(size_t count, unsigned number, uint32_t argument = 0) {
        emit(static_cast<uint8_t>(number), argument);
        return count;
    }

    size_t emit_map_add(size_t count, uint32_t distance) {
        return distance == 1 && unit_.header.name->bytes() != "<dictcomp>" ? replace(count, StoreMap)
                                                                           : replace(count, MapAdd, distance);
    }

    size_t emit_copy(Instructions code) {
        uint32_t distance = code[0].a;
        if (distance == 1)
            return 0;
        for (size_t position = 1; position < distance; ++position) {
            if (!has(code, position, Op::Copy, distance))
                return 0;
        }
        return replace(distance, DupTopX, distance);
    }

    Result<size_t> emit_items(const Tuple& items) {
        need_room(items.length());
        for (Value item : items)
            TRY(emit_constant(item));
        return items.length();
    }

    // Undoes the folding of `[1, 2, 3]`.
    Result<size_t> emit_constant_list(Instructions code) {
        const Tuple* items = constant_tuple(code, 1);
        if (code[0].a != 0 || !items || items->length() > max_arguments || !has(code, 2, Op::ListExtend, 1))
            return 0;
        return replace(3, BuildList, TRY(emit_items(*items)));
    }

    // A function's defaults stay on the stack one by one, under its closure.
    Result<size_t> emit_defaults(Instructions code) {
        const Tuple* folded = constant_tuple(code, 0);
        if (!folded && code[0].op != Op::BuildTuple)
            return 0;
        size_t closure = closure_length(code.subspan(1));
        if (!has(code, 1 + closure, Op::MakeFunction, ir::Defaults | (closure > 0 ? ir::Closure : 0)))
            return 0;
        default_count_ = folded ? TRY(emit_items(*folded)) : code[0].a;
        need_room(default_count_ + closure);
        return 1;
    }

    // The first of the four opcodes for what happens to a slice here, or 0.
    uint8_t slice_family(Instructions code, size_t position) const {
        if (has(code, position, Op::GetSlice))
            return ReadSlice;
        if (!has(code, position + 1, Op::Pop))
            return 0;
        return has_intrinsic(code, position, "StoreSlice")    ? StoreSlice
               : has_intrinsic(code, position, "DeleteSlice") ? DeleteSlice
                                                              : 0;
    }

    // The IR has None for a bound that is left out. One that comes before a longer expression stays on the stack.
    Result<size_t> emit_slice(Instructions code) {
        bool lacks_start = has_none(code, 0) && slice_family(code, 2) && is_plain_load(code[1].op);
        size_t position = lacks_start ? 2 : has_none(code, 0) ? 1 : 0;
        uint8_t family = slice_family(code, position);
        if (!family)
            return 0;
        bool lacks_stop = position > 0 && has_none(code, position - 1);
        if (lacks_start && !lacks_stop)
            TRY(emit_one(code[1]));
        return replace(position + (family == ReadSlice ? 1 : 2), family + (lacks_start ? 0 : 1) + (lacks_stop ? 0 : 2));
    }

    Result<size_t> emit_call(const ir::Instruction& call) {
        uint32_t named = call.b / OneKeyword;
        uint32_t spread = call.b % OneKeyword;
        uint32_t positional = call.a - 2 * named - std::popcount(spread);
        if (call.value || positional > max_arguments || named > max_arguments)
            return raise_unsupported(thread_, encoding.set_name, "this form of call");
        return replace(1, spread ? before_spread_calls + spread : CallFunction, positional | named << 8);
    }

    size_t emit_intrinsic(Instructions code) {
        if (has_intrinsic(code, 0, "AssertionError"))
            return replace(1, LoadGlobal, writer_.name(thread_.name<"AssertionError">()));
        if (has_intrinsic(code, 0, "ExecInPlace") && has(code, 1, Op::Pop))
            return replace(2, ExecStatement);
        for (uint32_t count = 0; count < std::size(raise_intrinsics); ++count) {
            if (has_intrinsic(code, 0, raise_intrinsics[count]) && code.size() > 1 && ir::is_exit(code[1].op))
                return replace(2, RaiseVarargs, count);
        }
        return 0;
    }

    uint32_t default_count_ = 0;  // Of the function that is about to be made.
};

}  // namespace

Result<Ref<Code>> assemble(Thread& thread, const ir::Unit& unit, std::span<const Ref<Code>> children) {
    return ClassicEmitter{thread, unit, children}.run();
}

}  // namespace pycore::stack_set
