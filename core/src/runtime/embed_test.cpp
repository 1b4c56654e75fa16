#include <thread>

#include "testing/fixture.h"

namespace pycore {
namespace {

using Embedding = InterpreterTest;

constexpr MethodDef host_functions[] = {
    method<"twice(number)", [](Thread&, int number) { return 2 * number; }>("Doubles.")};
constexpr ModuleSpec host_module{.name = "host", .functions = host_functions};

TEST_F(Embedding, CallsTheHostsFunctions) {
    configuration.host.native_modules = {&host_module};
    EXPECT_EQ(text_of("__import__('host').twice(number=21)"), "42");
}

TEST_F(Embedding, ReportsWhereAnErrorWasRaised) {
    ASSERT_TRUE(execute(thread(), "def f():\n    return 1 / 0\nf()").failed());
    Error error = take_error(thread());
    EXPECT_EQ(error.type, "ZeroDivisionError");
    EXPECT_EQ(error.line, 2);
    EXPECT_EQ(text_of("1 + 1"), "2");
}

TEST_F(Embedding, ImportsPackagesFromMemoryWithOrWithoutImportlib) {
    configuration.host.source_modules = {
        {"app.__init__", "from .first import x"}, {"app.first", "x = 1"}, {"app.second", "from . import x\ny = x + 1"}};
    EXPECT_EQ(error_of("import app, importlib\nimport app.second"), "");
    EXPECT_EQ(text_of("app.second.y, app.__spec__.parent"), "(2, 'app')");
}

TEST_F(Embedding, AllowsOnlyTheListedModules) {
    configuration.host.allowed_modules = std::vector<std::string>{"json"};
    EXPECT_EQ(error_of("import json.decoder"), "");
    EXPECT_EQ(error_of("import re"), "ModuleNotFoundError: module 're' is not allowed by the host");
}

TEST_F(Embedding, UsesTheHostsStreams) {
    std::string output;
    configuration.host.write_output = [&](std::string_view text) { output += text; };
    configuration.host.read_line = [] { return "Ada\n"; };
    EXPECT_EQ(error_of("print('hello', input('name? '))"), "");
    interpreter.reset();
    EXPECT_EQ(output, "name? hello Ada\n");
}

TEST_F(Embedding, InterruptsARunFromAnotherThread) {
    std::jthread watchdog;
    configuration.host.write_output = [&](std::string_view) {
        if (!watchdog.joinable())
            watchdog = std::jthread{[&] { interrupt_run(*interpreter); }};
    };
    EXPECT_EQ(error_of("print()\nwhile True: pass"), "KeyboardInterrupt: ");
    EXPECT_EQ(text_of("'usable'"), "'usable'");
}

TEST_F(Embedding, KeepsInterpretersApart) {
    EXPECT_EQ(error_of("import sys, collections\nsys.mark = 1"), "");
    for (const char* opcodes : {"stack", "register"}) {
        std::string problem;
        configuration.variant.opcodes = opcodes;
        std::unique_ptr<Interpreter> other = Interpreter::create(configuration, problem);
        ASSERT_TRUE(other) << problem;
        EXPECT_TRUE(execute(other->main_thread(), "import sys, collections\nassert not hasattr(sys, 'mark')").ok());
    }
    EXPECT_EQ(text_of("collections.deque([sys.mark])"), "deque([1])");
}

TEST_F(Embedding, EndsWhileADaemonThreadRuns) {
    EXPECT_EQ(error_of("import _thread, time\n"
                       "def nap():\n    while True: time.sleep(0.001)\n"
                       "_thread.start_new_thread(nap, ())\ntime.sleep(0.01)"),
              "");
    interpreter.reset();
    EXPECT_EQ(error_of("import time; time.sleep(0.01)"), "");
}

TEST_F(Embedding, SaysWhyItCannotStart) {
    std::string problem;
    configuration.variant.parser = "absent";
    EXPECT_FALSE(Interpreter::create(configuration, problem));
    EXPECT_TRUE(problem.starts_with("parser plugin 'absent' was not found")) << problem;
}

TEST(Variant, SurvivesBeingWrittenAndRead) {
    Variant variant;
    ASSERT_FALSE(
        variant.read("# mine\nparser pgen\n--passes none\nplugin ./x.so\nmodule site=none\nset a.b=c d\n", "/base"));
    EXPECT_EQ(variant.to_text(), "parser pgen\npasses none\nplugin /base/x.so\nmodule site=none\nset a.b=c d\n");
    EXPECT_EQ(variant.read("\nparsre pgen").value_or(""), "line 2: unknown choice 'parsre'; did you mean 'parser'?");
}

}  // namespace
}  // namespace pycore
