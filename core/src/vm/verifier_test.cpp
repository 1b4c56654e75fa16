#include "testing/fixture.h"

namespace pycore {
namespace {

class VerifierTest : public InterpreterTest, public testing::WithParamInterface<const char*> {};

// Every change of one byte must give code that is refused, raises or returns. A trace function ends endless loops.
TEST_P(VerifierTest, DamagedCodeDoesNoHarm) {
    configuration.variant.opcodes = GetParam();
    EXPECT_EQ(error_of(R"(
import sys
def sample(a, b):
    try:
        for x, y in [(a, b)]:
            c = {x: [y].count(a)}
    except KeyError:
        del a
    return c, b
def limit(frame, event, argument):
    frame.f_trace_opcodes = True
    next(steps)
    return limit
original, refused = sample.__code__, 0
for place in range(2, len(original.co_code)):  # With no RESUME, there would be no trace events.
    for byte in range(170):
        sample.__code__ = original.replace(co_code=original.co_code[:place] + bytes([byte]) + original.co_code[place + 1:])
        steps = iter(range(200))
        sys.settrace(limit)
        try:
            repr(sample(1, 'b'))
        except BaseException as error:
            refused += 'not set' in str(error)
        sys.settrace(None)
)"),
              "");
    EXPECT_EQ(text_of("refused > 0"), "True");
}

INSTANTIATE_TEST_SUITE_P(Sets, VerifierTest, testing::Values("register", "stack"));

}  // namespace
}  // namespace pycore
