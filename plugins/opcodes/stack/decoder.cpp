// The words of CPython 3.8 that are not exactly one IR instruction.
#include "../shared/decoder.h"

#include "wordcode.h"

namespace pycore::stack_set {
namespace {

class WordcodeDecoder final : public Decoder {
public:
    using Decoder::Decoder;

private:
    bool decode_own(const Stored& stored, Request& request) override {
        switch (stored.number) {
        case DupTopTwo:
            copy_top(2);
            return true;
        case UnpackEx:
            request.immediate = stored.argument & 0xff;
            request.pushes = request.immediate + 1 + (stored.argument >> 8);
            return false;
        case FormatValue:
            request.immediate = static_cast<uint32_t>(conversions[stored.argument % has_format_spec]);
            if (stored.argument & has_format_spec) {
                request.handler = handler_named("FORMAT_WITH_SPEC");
                request.pops = 2;
            }
            return false;
        case MakeFunction:
            request.table_index = constant_before(2);
            pop();
            pop();
            return false;
        case CallFunctionKw:
        case CallMethodKw:
            request.table_index = constant_before(1);
            pop();
            return false;
        case LoadSuperAttr:
        case LoadSuperMethod:
            request.table_index = stored.argument >> 1;
            request.immediate = stored.argument & 1;
            return false;
        default:
            return false;
        }
    }
};

}  // namespace

Result<void> decode(Thread& thread, const Code& code, DecodedCode& decoded) {
    return WordcodeDecoder{thread, code, decoded}.run();
}

}  // namespace pycore::stack_set
