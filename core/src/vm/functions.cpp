// Making Python functions, and running them and other code from C++.
#include "pycore/dict.h"
#include "pycore/module.h"
#include "pycore/watching.h"
#include "vm/eval_loop.h"

namespace pycore {
namespace {

Value builtins_for(Thread& thread, const Dict& globals) {
    Value builtins = globals.get_name(thread.name<"__builtins__">());
    if (!builtins)
        return thread.frame ? thread.frame->builtins() : Value{builtins_namespace(thread)};
    return builtins.is<Module>() ? Value{builtins.as<Module>().globals()} : builtins;
}

Result<Owned> run_with_names(Thread& thread, Function& function, Value locals) {
    TRY(thread.check_stack());
    Frame& frame = *TRY(push_call(thread, function, {}, {}));
    if (!frame.code->has(Optimized))
        frame.registers()[frame.code->local_count - 1] = locals;
    return evaluate(thread, frame);
}

}  // namespace

Result<Ref<Function>> Function::create(Thread& thread, Code& code, Dict& globals) {
    Ref<Function> function = make<Function>(thread);
    function->code = code;
    function->globals = globals;
    function->builtins = builtins_for(thread, globals);
    function->name = code.name;
    function->qualified_name = code.qualified_name;
    function->module = globals.get_name(thread.name<"__name__">());
    if (code.constants->length() > 0 && (*code.constants)[0].is<Str>())
        function->doc = (*code.constants)[0];
    return function;
}

Result<void> Function::replace_code(Thread& thread, Code& replacement) {
    if (!retired_code)
        retired_code = make<List>(thread);
    bool is_kept = !code->linked;
    for (Value retired : retired_code->values())
        is_kept = is_kept || retired == code;
    if (!is_kept)
        TRY(retired_code->append(thread, code));
    note_change(*this);
    code = replacement;
    return {};
}

Result<Owned> call_function(Thread& thread, Value callee, Args args) {
    TRY(thread.check_stack());
    return evaluate(thread, *TRY(push_call(thread, callee.as<Function>(), {}, args)));
}

Result<Owned> run_code(Thread& thread, Code& code, Dict& globals, Value locals, Tuple* closure) {
    Ref<Function> function = TRY(Function::create(thread, code, globals));
    if (closure)
        function->closure = *closure;
    return run_with_names(thread, *function, locals);
}

Result<Owned> run_class_body(Thread& thread, Function& body, Value locals) {
    return run_with_names(thread, body, locals);
}

}  // namespace pycore
