// pycore profile, the plain variants and the list of ablations, as a user of the command meets them.
#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "../support/files.h"
#include "../support/process.h"

namespace pycore::tools {
namespace {

using Json = nlohmann::json;

constexpr const char* program = R"(
def double(x):
    return x + x
for x in [1] * 100 + ["a"] * 5:
    double(x)
)";

class Profile : public testing::Test {
protected:
    ProcessResult pycore(const Command& arguments) {
        return run_process({concatenate({PYCORE_BUILD_DIR "/pycore"}, arguments), scratch.path()});
    }

    Json report(const Command& options, const std::string& source = program) {
        ProcessResult run = pycore(concatenate(concatenate({"profile", "--json"}, options), {"-c", source}));
        EXPECT_TRUE(run.succeeded()) << run.err;
        return Json::parse(run.out, nullptr, false);
    }

    static Json row(const Json& table, const char* column, const char* name) {
        auto found = std::ranges::find_if(table, [&](const Json& each) { return each[column] == name; });
        return found == table.end() ? Json{} : *found;
    }

    ProcessResult observe(const char* observer, const char* source) {
        EXPECT_TRUE(write_file(scratch.path() / "observer.py", observer).ok());
        return pycore({"profile", "--observer", "observer.py", "-c", source});
    }

    ScratchFolder scratch;
};

TEST_F(Profile, TablesAddUpToTheTotal) {
    for (const char* set : {"register", "stack"}) {
        Json counts = report({"--opcodes", set});
        auto sum = [&](const char* table, const char* column) {
            uint64_t total = 0;
            for (const Json& each : counts[table])
                total += each[column].get<uint64_t>();
            return total;
        };
        EXPECT_EQ(counts["totals"]["opcode_set"], set);
        EXPECT_EQ(counts["totals"]["instructions"], sum("opcodes", "count"));
        EXPECT_EQ(counts["totals"]["instructions"], sum("functions", "instructions"));
        EXPECT_EQ(counts["totals"]["cache_misses"], sum("forms", "misses"));
        EXPECT_EQ(row(counts["functions"], "function", "double")["calls"], 105);
    }
}

TEST_F(Profile, NamesStoredInstructions) {
    Json counts = report({"--opcodes", "stack"});
    EXPECT_EQ(row(counts["opcodes"], "opcode", "LOAD_FAST")["count"], 210);
    EXPECT_EQ(counts["totals"]["executed_bytes"], 2 * counts["totals"]["instructions"].get<uint64_t>());
}

TEST_F(Profile, CountsAMissForEachChangeOfType) {
    Json totals = report({})["totals"];
    EXPECT_GT(totals["cache_hits"], 200);
    EXPECT_EQ(totals["cache_misses"], 5);
}

TEST_F(Profile, PlainVariantsSpecialiseNothing) {
    for (const char* variant : {"plain-register", "plain-stack"}) {
        EXPECT_EQ(report({"--variant", variant})["totals"]["cache_hits"], 0);
        ProcessResult ablations = pycore({"plugins", "--ablations", "--variant", variant});
        EXPECT_TRUE(ablations.out.starts_with("pass fold\t--passes\t")) << "a setting is still on: " << ablations.out;
    }
}

TEST_F(Profile, IsTheSameOnEveryRunAndDispatchMethod) {
    const char* source = "for word in {*'abcdefghijklmnop'}:\n    if word == 'h': break";
    Json first = report({}, source);
    EXPECT_EQ(first, report({}, source));
    EXPECT_EQ(first, report({"--plugin", "loop"}, source));
    EXPECT_EQ(first, report({"--plugin", "loop", "--set", "loop.method=calls"}, source));
}

TEST_F(Profile, CountsLibOnlyIfAsked) {
    const char* source = "import colorsys; colorsys.rgb_to_yiq(0, 0, 0)";
    EXPECT_TRUE(row(report({}, source)["functions"], "function", "rgb_to_yiq").is_null());
    EXPECT_EQ(row(report({"--lib"}, source)["functions"], "function", "rgb_to_yiq")["calls"], 1);
}

TEST_F(Profile, WaitsForThreads) {
    const char* source = "import threading, time\ndef late(): pass\nthreading.Timer(0.1, late).start()";
    EXPECT_EQ(row(report({}, source)["functions"], "function", "late")["calls"], 1);
}

TEST_F(Profile, KeepsTheProgramsArgumentsOutputAndStatus) {
    ProcessResult run = pycore({"profile", "-c", "import sys; print(sys.argv); sys.exit(3)", "--json"});
    EXPECT_EQ(run.code, 3);
    EXPECT_TRUE(run.out.starts_with("['-c', '--json']\n\ntotals\n")) << run.out;
}

TEST_F(Profile, RefusesBadOptionsBeforeRunning) {
    for (const Command& options :
         {Command{"--top", "-1"}, {"--json=1"}, {"--observer", "absent.py"}, {"--output", "no/folder"}}) {
        ProcessResult run = pycore(concatenate(concatenate({"profile"}, options), {"-c", "print(1)"}));
        EXPECT_FALSE(run.succeeded());
        EXPECT_EQ(run.out, "");
        EXPECT_TRUE(run.err.starts_with("pycore")) << run.err;
    }
}

TEST_F(Profile, PythonObserverHearsOfEachStep) {
    ProcessResult run = observe(R"(
names = set()
def on_call(frame): print("call", frame.f_code.co_name)
def on_line(frame): print("line", frame.f_lineno)
def on_instruction(frame, name, form): names.add(name)
def on_return(frame, value): print("return", value)
def on_finish(): print("RESUME" in names)
)",
                                "def f():\n    return 7\nf()");
    EXPECT_EQ(run.out, "call <module>\nline 1\nline 3\ncall f\nline 2\nreturn 7\nreturn None\nTrue\n") << run.err;
}

TEST_F(Profile, ProgramNeverSeesAnObserversException) {
    ProcessResult run =
        observe("def on_line(frame): 1 / 0", "try:\n    print('ran')\nexcept Exception:\n    print('caught')");
    EXPECT_EQ(run.out, "ran\n");
    EXPECT_EQ(run.code, 1);
    EXPECT_NE(run.err.find("ZeroDivisionError"), std::string::npos);
    EXPECT_NE(observe("on_typo = 1", "pass").err.find("defines none of"), std::string::npos);
}

}  // namespace
}  // namespace pycore::tools
