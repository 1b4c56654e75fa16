// Making Python functions, and running them and other code from C++.
#include "imports/marshal_format.h"
#include "pycore/dict.h"
#include "pycore/module.h"
#include "pycore/watching.h"
#include "vm/eval_loop.h"

namespace pycore {
namespace {

// Where the globals that a function was last made in keep the two names that it takes from them.
struct InheritedNames {
    static const InheritedNames& of(Thread& thread, Dict& globals) {
        auto& known = thread.state<InheritedNames>();
        if (known.version != globals.keys_version) {
            known = {version_of(thread, globals), globals.find_name(thread.name<"__builtins__">()),
                     globals.find_name(thread.name<"__name__">())};
        }
        return known;
    }

    uint64_t version = 0;
    const DictEntry* builtins = nullptr;
    const DictEntry* module = nullptr;
};

Value value_of(const DictEntry* entry) { return entry ? entry->value.get() : Value{}; }

Value usable_builtins(Thread& thread, Value builtins) {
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
    const InheritedNames& inherited = InheritedNames::of(thread, globals);
    function->code = code;
    function->globals = globals;
    function->builtins = usable_builtins(thread, value_of(inherited.builtins));
    function->name = code.name;
    function->qualified_name = code.qualified_name;
    function->module = value_of(inherited.module);
    return function;
}

Result<Value> Function::documentation(Thread& thread) {
    if (!doc && code->packed)
        doc = TRY(marshalling::read_packed_docstring(thread, *code));
    else if (!doc)
        doc = code->constants->length() > 0 && (*code->constants)[0].is<Str>() ? (*code->constants)[0] : None;
    return doc.get();
}

Result<void> Function::replace_code(Thread& thread, Code& replacement) {
    TRY(documentation(thread));  // It stays that of the first code.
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
