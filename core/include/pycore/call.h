// Functions, and calling anything from C++.
#pragma once

#include "pycore/allocation.h"

namespace pycore {

struct Cell : Object {
    static constexpr Kind builtin = Kind::Cell;
    explicit Cell(Owned initial = {}) : contents{std::move(initial)} {}
    void trace(Tracer& tracer) { tracer(contents); }
    Owned contents;
};

struct Function : Object {
    static constexpr Kind builtin = Kind::Function;

    static Result<Ref<Function>> create(Thread& thread, Code& code, Dict& globals);
    void trace(Tracer& tracer) {
        tracer(globals, builtins, defaults, keyword_defaults, closure, module, doc, annotations, type_params,
               retired_code);
    }
    Result<Value> documentation(Thread& thread);  // __doc__
    Result<void> replace_code(Thread& thread, Code& replacement);

    Ref<Code> code;
    Ref<Dict> globals;
    Owned builtins;       // Any mapping.
    Ref<Tuple> defaults;  // Each of these three may be null.
    Ref<Dict> keyword_defaults;
    Ref<Tuple> closure;
    Ref<Str> name;
    Ref<Str> qualified_name;
    Owned doc;          // Empty until it is first read or set.
    Owned module;       // Each of these three is empty if absent.
    Owned annotations;  // A dict, or until first read a tuple of names and values in turn.
    Owned type_params;
    Ref<List> retired_code;  // Frames borrow their code from their function, so replaced code is kept.
};

struct BoundMethod : Object {
    static constexpr Kind builtin = Kind::BoundMethod;
    BoundMethod(Owned callable, Owned receiver) : function{std::move(callable)}, self{std::move(receiver)} {}
    void trace(Tracer& tracer) { tracer(function, self); }
    Owned function;
    Owned self;
};

// The caller keeps the callee and the arguments alive during a call.
Result<Owned> call_with(Thread& thread, Value callee, Args args);
Result<Owned> call_with_self(Thread& thread, Value callee, Value self, Args args);  // callee(self, *args)
Result<Owned> call_spread(Thread& thread, Value callee, Values positional, const Dict* keywords);
Result<Owned> call_method_with(Thread& thread, Value object, Str& name, Args args);
Result<Owned> call_method_with(Thread& thread, Value object, std::string_view name, Args args);
// Calls what Type::lookup() found as a method of `self`, making no bound method if it can.
Result<Owned> call_unbound(Thread& thread, Value attribute, Value self, Args args);

template <class... Arguments>
Result<Owned> call(Thread& thread, Value callee, const Arguments&... arguments) {
    const Value values[] = {Value(arguments)..., Value{}};
    return call_with(thread, callee, Args{values, sizeof...(Arguments)});
}

// The name is an interned Str& or a string.
template <class Name, class... Arguments>
Result<Owned> call_method(Thread& thread, Value object, Name&& name, const Arguments&... arguments) {
    const Value values[] = {Value(arguments)..., Value{}};
    return call_method_with(thread, object, name, Args{values, sizeof...(Arguments)});
}

Result<Ref<Dict>> keywords_to_dict(Thread& thread, Args args);

// The `call` slots of functions, bound methods and type.
Result<Owned> call_function(Thread& thread, Value function, Args args);
Result<Owned> call_bound_method(Thread& thread, Value method, Args args);
Result<Owned> call_type(Thread& thread, Value type, Args args);

// Runs module, class or eval code. `locals` is any mapping.
Result<Owned> run_code(Thread& thread, Code& code, Dict& globals, Value locals, Tuple* closure = nullptr);
Result<Owned> run_class_body(Thread& thread, Function& body, Value locals);

}  // namespace pycore
