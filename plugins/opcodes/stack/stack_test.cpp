// The expected bytes are CPython 3.8's.
#include "testing/fixture.h"

namespace pycore {
namespace {

class StackSet : public InterpreterTest {
protected:
    StackSet() { configuration.variant.opcodes = "stack"; }

    std::string code_of(const std::string& definition, const std::string& parts = "c.co_code.hex()") {
        EXPECT_EQ(error_of(definition + "\nc = f.__code__"), "");
        return text_of(parts);
    }
};

TEST_F(StackSet, ClosuresFollowCPython38) {
    EXPECT_EQ(code_of("def f(z):\n a = 4\n return lambda: a * z", "c.co_code.hex(), c.co_cellvars, c.co_consts[3]"),
              "('640189008700870166026402640384085300', ('a', 'z'), 'f.<locals>.<lambda>')");
}

TEST_F(StackSet, LoopsAndMethodCallsFollowCPython38) {
    EXPECT_EQ(code_of("def f(xs, o):\n for x in xs:\n  if x > 1: o.add(x)\n while o: o -= 1\n return o"),
              "'7c0044005d167d027c0264016b0472047c01a0007c02a101010071047c01722a7c01640138007d01711c7c015300'");
}

TEST_F(StackSet, LongJumpsGetExtendedArguments) {
    std::string body;
    for (int step = 0; step < 300; ++step)
        body += "\n  n += " + std::to_string(step);
    EXPECT_EQ(code_of("def f(n):\n for _ in 'ab':" + body + "\n return n", "f(0), 144 in c.co_code[::2]"),
              "(89700, True)");
}

TEST_F(StackSet, DamagedCodeIsRefused) {
    ASSERT_EQ(error_of("def f(): return 1"), "");
    // Cut short, an empty stack, no end, an unknown opcode, a jump to nowhere, no such local, a growing loop.
    for (std::string bytes : {"64", "5300", "6401", "07005300", "7163", "7c095300", "64017100"}) {
        std::string error = error_of("exec(f.__code__.replace(co_code=bytes.fromhex('" + bytes + "')))");
        EXPECT_TRUE(error.starts_with("ValueError")) << bytes << ": " << error;
    }
}

}  // namespace
}  // namespace pycore
