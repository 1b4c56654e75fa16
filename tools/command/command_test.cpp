// What the command does that CPython cannot be the oracle for: plugins, variants and the bytecode cache.
#include <absl/strings/match.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

#include "../support/files.h"
#include "../support/process.h"

namespace pycore::tools {
namespace {

const fs::path build_folder = PYCORE_BUILD_DIR;
const fs::path faulty_plugins = build_folder / "tools/command/faulty_plugins";

class TheCommand : public testing::Test {
protected:
    static void SetUpTestSuite() { neutralise_environment(); }

    fs::path write(const std::string& name, std::string_view contents) const {
        EXPECT_TRUE(write_file(scratch.path() / name, contents).ok());
        return scratch.path() / name;
    }
    ProcessResult run(const Command& arguments) const {
        return run_process({concatenate(command, arguments), scratch.path()});
    }
    std::string output_of(const Command& arguments) const {
        ProcessResult result = run(arguments);
        EXPECT_TRUE(result.succeeded()) << result.err;
        return result.out;
    }

    void expect_one_line(const Command& options, const std::vector<std::string>& phrases) const {
        ProcessResult result = run(concatenate(options, {"-c", "print('ran')"}));
        EXPECT_EQ(result.ending, Ending::exited);
        EXPECT_NE(result.code, 0);
        EXPECT_EQ(result.out, "");
        EXPECT_EQ(std::count(result.err.begin(), result.err.end(), '\n'), 1) << result.err;
        for (const std::string& phrase : phrases)
            EXPECT_TRUE(absl::StrContains(result.err, phrase)) << result.err;
    }

    // From now on, runs an installation that lacks one plugin.
    void take_away(const std::string& plugin) {
        fs::path home = scratch.path() / ("without-" + plugin);
        fs::create_directories(home / "plugins");
        fs::copy(build_folder / "pycore", home);
        for (const char* part : {"libpycore.so", "lib"})
            fs::create_symlink(build_folder / part, home / part);
        for (const fs::path& file : fs::directory_iterator{build_folder / "plugins"}) {
            if (file.extension() == ".so" && file.stem() != plugin)
                fs::create_symlink(file, home / "plugins" / file.filename());
        }
        command = {"env", "-u", "LD_LIBRARY_PATH", home / "pycore"};
    }

    std::vector<fs::path> caches() const { return {fs::directory_iterator{scratch.path() / "__pycache__"}, {}}; }

    ScratchFolder scratch;
    Command command{"env", "-u", "LD_LIBRARY_PATH", "XDG_CACHE_HOME=" + (scratch.path() / "cache").string(),
                    build_folder / "pycore"};
};

TEST_F(TheCommand, NamesAMissingPlugin) {
    expect_one_line({"--plugin", "absent"}, {"'absent'", "not found"});
    expect_one_line({"--plugin", "./absent.so"}, {"absent.so", "not found"});
    expect_one_line({"--opcodes", "stak"}, {"opcodes plugin 'stak'", "stack"});
    expect_one_line({"--passes", "fold,absent"}, {"pass plugin 'absent'"});
    expect_one_line({"--module", "site=absent.py"}, {"absent.py", "not found"});
}

TEST_F(TheCommand, NamesAFileThatIsNotAPlugin) {
    expect_one_line({"--plugin", write("text.so", "not a library")}, {"text.so", "is not a plugin"});
    expect_one_line({"--plugin", faulty_plugins / "libplain.so"}, {"libplain.so", "is not a plugin"});
    expect_one_line({"--plugin", write("empty.py", "")}, {"empty.py", "rewrite"});
    std::string start = read_file(build_folder / "plugins/module-math.so")->substr(0, 5000);
    expect_one_line({"--plugin", write("cut.so", start)}, {"cut.so", "truncated"});
}

TEST_F(TheCommand, NamesBothAbiVersions) {
    expect_one_line({"--plugin", faulty_plugins / "libother_abi.so"}, {"libother_abi.so", "ABI 9999", "has ABI"});
}

TEST_F(TheCommand, NamesAMissingDependency) {
    fs::copy(faulty_plugins / "libdependent.so", scratch.path());
    expect_one_line({"--plugin", "./libdependent.so"}, {"libdependent.so", "lacks a dependency", "libplain.so"});
}

TEST_F(TheCommand, HoldsNoPipelineInItsCore) {
    for (const auto& [kind, name] : {std::pair<std::string, std::string>{"tokenizer", "python3"},
                                     {"parser", "descent"},
                                     {"compiler", "standard"},
                                     {"pass", "fold"},
                                     {"opcodes", "register"},
                                     {"module", "builtins"},
                                     {"module", "sys"},
                                     {"module", "site"},
                                     {"module", "_io"}}) {
        take_away(kind + "-" + name);
        expect_one_line({}, {kind + " plugin '" + name + "' was not found"});
    }
}

TEST_F(TheCommand, RefusesChoicesThatDoNotFit) {
    expect_one_line({"--set", "absent.x=1"}, {"'absent'", "not in use"});
    expect_one_line({"--set", "register.absent=on"}, {"no setting register.absent"});
    expect_one_line({"--grammar", "any.gram"}, {"'pgen'", "not in use"});
    expect_one_line({"--parser", build_folder / "plugins/module-math.so"}, {"gives no parser"});
    EXPECT_TRUE(absl::StrContains(run({"--variant", write("loop", "variant ./loop")}).err, "includes itself"));
    EXPECT_TRUE(absl::StrContains(run({"--parsr", "pgen"}).err, "did you mean '--parser'"));
    EXPECT_TRUE(absl::StrContains(run({"plugin"}).err, "did you mean 'plugins'"));
}

TEST_F(TheCommand, SuggestsWhatWasMeant) {
    for (const auto& [words, meant] : {std::pair<Command, std::string>{{"dis", "--afer", "fold"}, "--after"},
                                       {{"trace", "--htm", "page"}, "--html"},
                                       {{"conform", "--matix"}, "--matrix"},
                                       {{"bench", "sudok"}, "sudoku"},
                                       {{"new-plugin", "modul", "mine"}, "module"},
                                       {{"--plugin", "lop"}, "loop"},
                                       {{"--passes", "flod"}, "fold"},
                                       {{"--set", "register.fuson=off"}, "register.fusion"},
                                       {{"--variant", "plain-stak"}, "plain-stack"}})
        EXPECT_TRUE(absl::StrContains(run(words).err, "did you mean '" + meant + "'?")) << meant;
}

TEST_F(TheCommand, ShowsAnExampleOfEachSubcommand) {
    for (std::string name :
         {"run", "plugins", "tokens", "parse", "dis", "trace", "profile", "conform", "bench", "new-plugin"})
        EXPECT_TRUE(absl::StrContains(output_of({"help", name}), "  pycore " + name + " ")) << name;
}

TEST_F(TheCommand, GivesItsVariantToChildren) {
    write("mine.variant", "opcodes stack\npasses none\n");
    std::string show = "import sys; print(sys.implementation.cache_tag)";
    std::string tag = output_of({"--plugin-folder", ".", "--variant", "mine", "-c", show});
    EXPECT_NE(tag, output_of({"-c", show}));
    EXPECT_EQ(
        tag, output_of({"--variant", "mine.variant", "-c",
                        "import posix, sys; posix.execv(sys.executable, [sys.executable, '-Ic', sys.argv[1]])", show}));
}

TEST_F(TheCommand, ReplacesWrapsAndDropsModules) {
    write("extra.py", "answer = len('ab')");
    EXPECT_EQ(output_of({"--module", "builtins=extra.py", "-c", "print(answer)"}), "2\n");
    EXPECT_EQ(output_of({"--module", "sys=extra.py", "-c", "import sys; print(sys.answer, sys.argv)"}), "2 ['-c']\n");
    EXPECT_EQ(output_of({"--module", "site=extra.py", "-c", "import site; print(site.answer)"}), "2\n");
    EXPECT_EQ(output_of({"--module", "json=extra.py", "-c", "import importlib, json; print(json.answer)"}), "2\n");
    for (std::string name : {"site", "sys", "builtins"})
        EXPECT_EQ(output_of({"--module", name + "=none", "-c", "x = [n * n for n in (1, 2)]"}), "");
    EXPECT_TRUE(absl::StrContains(run({"--module", "math=none", "-c", "import math"}).err, "ModuleNotFoundError"));
}

TEST_F(TheCommand, CountsWhatAPartialPluginLacksApart) {
    std::string plugin = faulty_plugins / "libpartial.so";
    for (std::string name : {"covered", "lacking"})
        write(name + ".golden", "pycore-golden 1\nexit 0\nstdout 0\n\nstderr 0\n\n");
    write("covered.py", "x = 1");
    ProcessResult result = run({"--plugin", plugin, write("lacking.py", "def f(): pass")});
    EXPECT_EQ(result.code, 69);
    EXPECT_EQ(result.err, "pycore: unsupported: plugin 'partial' does not support definitions\n");
    EXPECT_TRUE(output_of({"conform", "--plugin", plugin, "."}).ends_with("1 unsupported\n1 passed, 0 failed\n"));
}

TEST_F(TheCommand, RecompilesADamagedCache) {
    write("m.py", "def f(): return 'sound'\nprint(f())");
    output_of({"-c", "import m"});
    fs::path cache = caches().at(0);
    const std::string good = *read_file(cache);
    std::vector<std::string> damaged{good.substr(0, 17), good.substr(0, good.size() - 1)};
    for (size_t position = 16; position < good.size(); position += good.size() / 6)
        damaged.emplace_back(good)[position] ^= 0x15;
    for (const std::string& contents : damaged) {
        for (const char* code : {"import m", "import importlib, m"}) {
            ASSERT_TRUE(write_file(cache, contents).ok());
            EXPECT_EQ(output_of({"-c", code}), "sound\n");
            EXPECT_NE(*read_file(cache), contents);
        }
    }
}

TEST_F(TheCommand, KeepsACacheForEachVariantAndEachBuildOfAPlugin) {
    write("m.py", "x = 1");
    output_of({"-c", "import m"});
    output_of({"--opcodes", "stack", "-c", "import m"});
    for (const char* version : {"def rewrite(tree, filename): pass", "def rewrite(tree, filename): return tree"})
        output_of({"--plugin", write("mine.py", version), "-c", "import m"});
    EXPECT_EQ(caches().size(), 4U);
}

TEST_F(TheCommand, LetsProcessesWriteOneCacheAtOnce) {
    write("m.py", "x = '" + std::string(1 << 18, 'x') + "'");
    std::vector<std::jthread> writers;
    for (int count = 0; count < 6; ++count)
        writers.emplace_back([&] { EXPECT_EQ(output_of({"-c", "import m; print(len(m.x))"}), "262144\n"); });
    writers.clear();
    ASSERT_EQ(caches().size(), 1U);
    output_of({caches()[0]});
}

TEST_F(TheCommand, ImportsExtensionsFromThePath) {
    fs::path fixture = build_folder / "tools/conform/fixtures";
    std::string suffix = output_of({"-c", "import sysconfig; print(end=sysconfig.get_config_var('EXT_SUFFIX'))"});
    write("_testsinglephase.py", "raise SystemExit('the extension comes first')");
    for (const char* name : {"_testsinglephase", "misnamed"})
        fs::copy(fixture / ("_testsinglephase" + suffix), scratch.path() / (name + suffix));
    for (std::string start :
         {"import _testsinglephase as m", "import importlib; m = importlib.import_module('_testsinglephase')"}) {
        EXPECT_EQ(output_of({"-c", start + "; import sys; print(m.sum(1, 2), type(m.__loader__).__name__,"
                                           " m.__name__ in sys.builtin_module_names)"}),
                  "3 ExtensionFileLoader False\n");
    }
    EXPECT_TRUE(absl::StrContains(run({"-c", "import misnamed"}).err, "gives no module named 'misnamed'"));
    EXPECT_TRUE(absl::StrContains(run({"-I", "-c", "import _testsinglephase"}).err, "No module named"));
}

TEST_F(TheCommand, RefusesCPythonsExtensionsUnlessThereIsAFallback) {
    write("fast.abi3.so", "");
    EXPECT_TRUE(absl::StrContains(run({"-c", "import fast"}).err, "does not load CPython's C extensions"));
    write("fast.py", "print('plain')");
    EXPECT_EQ(output_of({"-c", "import fast"}), "plain\n");
}

// A file in the place of __pycache__ stops even the superuser from writing there.
TEST_F(TheCommand, CachesPerUserWhereItCannotWrite) {
    write("__pycache__", "");
    fs::path source = write("m.py", "print(1)");
    EXPECT_EQ(output_of({"-c", "import m"}), "1\n");
    fs::file_time_type written = fs::last_write_time(source);
    fs::last_write_time(write("m.py", "print(2)"), written);
    EXPECT_EQ(output_of({"-c", "import m"}), "1\n");
    EXPECT_TRUE(fs::exists(scratch.path() / "cache/pycore"));
}

}  // namespace
}  // namespace pycore::tools
