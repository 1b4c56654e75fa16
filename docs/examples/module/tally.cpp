// A module with a function and a type.
#include <pycore/api.h>

using namespace pycore;

static Result<double> mean(Thread& thread, Value numbers) {
    double total = 0;
    int count = 0;
    Owned iterator = TRY(get_iterator(thread, numbers));
    for (; Owned item = TRY(next_item(thread, iterator)); ++count)
        total += TRY(to_double(thread, item));
    if (count == 0)
        return thread.raise(Exc::ValueError, "mean of {}, which is empty", Repr{numbers});
    return total / count;
}

struct Counter : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(label); }  // Shows the cycle collector what it holds.

    Owned label;
    int64_t count = 0;
};

static Ref<Counter> counter_new(Thread& thread, Type& type, Value label) {
    Ref<Counter> counter = make_as<Counter>(thread, type);
    counter->label = label;
    return counter;
}

static int64_t counter_add(Thread&, Counter& self, int amount) { return self.count += amount; }

constexpr MethodDef counter_methods[] = {
    method<"__new__(cls, label)", counter_new>("Starts at zero."),
    method<"add(self, amount=1)", counter_add>("Adds to the count, and gives the new count."),
};
constexpr PropertyDef counter_properties[] = {field<&Counter::count>("count"), field<&Counter::label>("label")};
constinit const TypeSpec Counter::spec{.name = "tally.Counter",
                                       .layout = &layout_of<Counter>,
                                       .methods = counter_methods,
                                       .properties = counter_properties};

constexpr MethodDef functions[] = {method<"mean(numbers, /)", mean>("Gives the average.")};
constexpr ModuleSpec tally{
    .name = "tally",
    .doc = "Counts and averages.",
    .functions = functions,
    .initialize = [](Thread& thread, Module& module) { return module.add_type(thread, thread.type<Counter>()); }};

PYCORE_MODULE(tally)
