// A host that gives Python a function, runs code, and reads a value and an error.
#include <pycore/embed.h>

#include <cstdio>

using namespace pycore;

static double price_of(Thread&, const std::string& item) { return item == "tea" ? 2.5 : 4.0; }
constexpr MethodDef functions[] = {method<"price_of(item)", price_of>("Gives an item's price.")};
constexpr ModuleSpec shop{.name = "shop", .functions = functions};

static Result<void> run(Thread& thread) {
    TRY(execute(thread, "import shop\ntotal = sum(map(shop.price_of, ['tea', 'cake']))"));
    std::printf("total: %g\n", TRY(to_double(thread, TRY(evaluate(thread, "total")))));
    return execute(thread, "import os");
}

int main() {
    Configuration configuration;
    configuration.variant.opcodes = "stack";
    configuration.host.native_modules = {&shop};
    configuration.host.allowed_modules = std::vector<std::string>{"shop", "math"};
    std::string problem;
    std::unique_ptr<Interpreter> python = Interpreter::create(configuration, problem);
    if (!python)
        return std::fprintf(stderr, "%s\n", problem.c_str()), 1;
    if (run(python->main_thread()).failed()) {
        Error error = take_error(python->main_thread());
        std::printf("line %d: %s: %s\n", error.line, error.type.c_str(), error.message.c_str());
    }
}
