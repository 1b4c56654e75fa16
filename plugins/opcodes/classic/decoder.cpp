// The opcodes of CPython 2.7 that are not exactly one IR instruction.
#include "../shared/decoder.h"

#include "bytecode.h"
#include "pycore/control_style.h"
#include "pycore/core_intrinsics.h"

namespace pycore::stack_set {
namespace {

class ClassicDecoder final : public Decoder {
public:
    using Decoder::Decoder;

private:
    bool decode_own(const Stored& stored, Request& request) override {
        uint32_t argument = stored.argument;
        for (uint8_t family : {ReadSlice, StoreSlice, DeleteSlice}) {
            if (stored.number >= family && stored.number < family + 4) {
                supply_bounds(stored.number - family);
                if (family == ReadSlice)
                    add({.handler = request.handler, .pops = 3, .pushes = 1});
                return family == ReadSlice;
            }
        }
        switch (stored.number) {
        case RotFour:
            rotate(4);
            return true;
        case DupTopX:
            copy_top(checked(argument - 1, UINT8_MAX) + 1);
            return true;
        case BuildMap:
            add({.handler = request.handler, .pushes = 1});
            return true;
        case StoreMap:
        case MapAdd:
            swap(2);
            add({.handler = request.handler,
                 .pops = 2,
                 .borrowed = {from_top(stored.number == MapAdd ? int64_t{argument} + 2 : 3)}});
            return true;
        case CompareOperation:
            if (argument == compare_exception)
                add({.handler = handler_named("MATCH_EXCEPTION"), .pops = 1, .pushes = 1, .borrowed = {from_top(2)}});
            return argument == compare_exception;
        case RaiseVarargs:
            run_intrinsic(find_intrinsic(thread_, raise_intrinsics[checked(argument, std::size(raise_intrinsics))]));
            add({.handler = argument == 0 || argument == 3 ? handler_named("RERAISE") : request.handler, .pops = 1});
            return true;
        case MakeFunction:
        case MakeClosure:
            make_function(request.handler, argument, stored.number == MakeClosure);
            return true;
        case CallFunction:
            call(argument, 0);
            return true;
        default:
            if (stored.number <= before_spread_calls || stored.number >= before_spread_calls + OneKeyword)
                return false;
            call(argument, stored.number - before_spread_calls);
            return true;
        }
    }

    // Puts None in place of the bounds that a slice opcode lacks.
    void supply_bounds(unsigned present) {
        auto push_none = [&] { add({.handler = handler_named("LOAD_NONE"), .pushes = 1}); };
        if (!(present & 1))
            push_none();
        if (present == 2)
            swap(2);
        if (!(present & 2))
            push_none();
    }

    void make_function(uint16_t handler, uint32_t default_count, bool has_closure) {
        uint32_t code = constant_before(1);
        pop();
        if (default_count > 0) {
            if (has_closure)
                rotate(checked(default_count, Code::max_registers) + 1);
            add({.handler = handler_named("BUILD_TUPLE"), .pops = default_count, .pushes = 1});
            if (has_closure)
                swap(2);
        }
        uint32_t parts = (default_count > 0 ? ir::Defaults : 0) | (has_closure ? ir::Closure : 0);
        add({.handler = handler,
             .pops = static_cast<uint32_t>(std::popcount(parts)),
             .pushes = 1,
             .immediate = parts,
             .table_index = code});
    }

    void call(uint32_t argument, uint32_t spread) {
        uint32_t named = argument >> 8 & 0xff;
        uint32_t shape = named * OneKeyword | spread;
        add({.handler = shape ? handler_named("CALL_SHAPED") : handlers_.of_word[CallFunction],
             .pops = 1 + (argument & 0xff) + 2 * named + std::popcount(spread),
             .pushes = 1,
             .immediate = shape});
    }
};

}  // namespace

Result<void> decode(Thread& thread, const Code& code, DecodedCode& decoded) {
    return ClassicDecoder{thread, code, decoded}.run();
}

}  // namespace pycore::stack_set
