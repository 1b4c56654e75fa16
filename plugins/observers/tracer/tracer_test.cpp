#include <gtest/gtest.h>
#include <unistd.h>

#include "support/files.h"
#include "support/process.h"

namespace pycore::tools {
namespace {

constexpr const char* pair_program = R"(class Pair:
    def __repr__(self):
        raise SystemExit("repr ran")
    def __getattr__(self, name):
        raise SystemExit("getattr ran")
    def __del__(self):
        print("freed")
def fill(pair, size):
    pair.items = [size, "</script>"]
    return lambda: pair
pair = Pair()
fill(pair, 7)
del pair
print("after")
raise SystemExit(3)
)";

class Trace : public testing::Test {
protected:
    static void SetUpTestSuite() { neutralise_environment(); }
    void SetUp() override { ASSERT_TRUE(write_file(scratch.path() / "pair.py", pair_program).ok()); }

    ProcessResult trace(const Command& arguments) const {
        return run_process({concatenate({PYCORE_BUILD_DIR "/pycore", "trace"}, arguments), scratch.path()});
    }

    // The page's body after its scripts have run, and then `actions`.
    std::string browse(const std::string& actions) const {
        std::string page = run_process({{"cat", "page.html"}, scratch.path()}).out;
        std::string script = "<script>" + actions + "; for (const s of [...document.scripts]) s.remove()</script>";
        EXPECT_TRUE(write_file(scratch.path() / "driven.html", page + script).ok());
        Command browser{"chromium",
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--user-data-dir=" + (scratch.path() / "profile").string()};
        if (geteuid() == 0)
            browser.emplace_back("--no-sandbox");
        return run_process(
                   {concatenate(browser, {"--dump-dom", "file://" + (scratch.path() / "driven.html").string()})})
            .out;
    }

    ScratchFolder scratch;
};

void expect_phrases(const std::string& text, std::initializer_list<const char*> phrases) {
    for (const char* phrase : phrases)
        EXPECT_NE(text.find(phrase), std::string::npos) << "no '" << phrase << "' in:\n" << text;
}

TEST_F(Trace, ShowsEitherOpcodeSetAndLeavesTheProgramAsItIs) {
    for (const char* opcodes : {"register", "stack"}) {
        ProcessResult result = trace({"--opcodes", opcodes, "pair.py"});
        EXPECT_EQ(result.out, "freed\nafter\n");
        EXPECT_EQ(result.code, 3);
        expect_phrases(result.err, {"* call fill", "pair.py:9: pair.items = [size", "STORE_ATTR", "%0=[7, '</script>']",
                                    "<Pair items=[", "size=7", "* exception <SystemExit"});
    }
}

TEST_F(Trace, StopsAtTheLimitAndLetsTheProgramGoOn) {
    ProcessResult result = trace({"--steps", "3", "pair.py"});
    EXPECT_EQ(result.out, "freed\nafter\n");
    expect_phrases(result.err, {"stopped tracing at 3 steps"});
    EXPECT_EQ(result.err.find("fill"), std::string::npos);
}

TEST_F(Trace, ShowsLibAndStartUpOnlyWhenAsked) {
    EXPECT_EQ(trace({"-c", "import keyword"}).err.find("keyword.py"), std::string::npos);
    expect_phrases(trace({"--lib", "-c", "import keyword"}).err, {"keyword.py:"});
    expect_phrases(trace({"--startup", "-c", "import keyword"}).err,
                   {"plugin builtins is installed", "module sys is initialised", "module keyword runs from"});
}

TEST_F(Trace, SurvivesValuesThatHaveNoEnd) {
    ProcessResult result =
        trace({"-c", "a = []; a.append(a); n = 10 ** 5000; s = 'x' * 10 ** 7; r = range(n); print('done')"});
    EXPECT_EQ(result.out, "done\n");
    expect_phrases(result.err, {"a=[[[...]]]", "n=<16610 bits>"});
}

TEST_F(Trace, RefusesBadOptions) {
    EXPECT_EQ(trace({"--steps", "many", "pair.py"}).code, 2);
    EXPECT_EQ(trace({"--html", "pair.py"}).code, 2);
    expect_phrases(trace({"--html", "absent/page.html", "pair.py"}).err, {"cannot write absent/page.html"});
}

TEST_F(Trace, PageStepsForwardsAndBackInABrowser) {
    ASSERT_EQ(trace({"--html", "page.html", "pair.py"}).out, "freed\nafter\n");
    if (!run_process({{"chromium", "--version"}}).succeeded())
        GTEST_SKIP() << "chromium is not on PATH";
    expect_phrases(browse("$('source').children[9].click(); $('forward').click(); $('back').click()"),
                   {"<tr class=\"next\" title=\"Run to this line\"><td class=\"\">10<", "frame running",
                    "<span class=\"unboxed\">7</span>", ">cell<", ">Pair<span class=\"\">2 refs<", "&lt;/script&gt;",
                    "<path d=\"M"});
}

}  // namespace
}  // namespace pycore::tools
