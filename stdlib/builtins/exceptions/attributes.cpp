// The exception classes that have a few attributes, or a message of their own making.
#include "exceptions.h"
#include "pycore/iterating.h"

namespace pycore::builtins {
namespace {

Result<void> stop_iteration_init(Thread& thread, StopIterationObject& self, Args args) {
    TRY(exception_init(thread, self, args));
    self.value = args.count > 0 ? args[0] : None;
    return {};
}

Result<Owned> construct_stop_iteration(Thread& thread, Type& cls, Args args) {
    Owned made = TRY(construct_exception(thread, cls, args));
    if (made && args.count > 0)
        made.as<StopIterationObject>().value = args[0];
    return made;
}

constexpr MethodDef stop_iteration_methods[] = {
    exception_new_method, method<"__init__(self, /, *args, **kwargs)", stop_iteration_init>(init_doc)};
constexpr PropertyDef stop_iteration_properties[] = {
    writable_field<&StopIterationObject::value>("value", "What the generator returned.")};

struct SystemExitObject : Exception {
    void trace(Tracer& tracer) {
        Exception::trace(tracer);
        tracer(code);
    }
    Owned code;
};

Result<void> system_exit_init(Thread& thread, SystemExitObject& self, Args args) {
    TRY(exception_init(thread, self, args));
    if (args.count > 0)
        self.code = args.count == 1 ? args[0] : Value{self.args};
    return {};
}

constexpr MethodDef system_exit_methods[] = {exception_new_method,
                                             method<"__init__(self, /, *args, **kwargs)", system_exit_init>(init_doc)};
constexpr PropertyDef system_exit_properties[] = {
    writable_field<&SystemExitObject::code>("code", "The exit status, or a message to print.")};

Result<Ref<Str>> key_error_str(Thread& thread, Value self) {
    Ref<Tuple> args = self.as<Exception>().args;
    return args && args->length() == 1 ? repr(thread, (*args)[0]) : exception_str(thread, self);
}

Result<void> name_error_init(Thread& thread, NameErrorObject& self, Args args, Value name) {
    self.name = name;
    return exception_init(thread, self, args);
}

constexpr MethodDef name_error_methods[] = {method<"__init__(self, /, *args, name=<unset>)", name_error_init>(init_doc),
                                            exception_new_method};
constexpr PropertyDef name_error_properties[] = {
    writable_field<&NameErrorObject::name>("name", "The name that was not found.")};

Result<void> attribute_error_init(Thread& thread, AttributeErrorObject& self, Args args, Value name, Value object) {
    self.name = name;
    self.object = object;
    return exception_init(thread, self, args);
}

// The object is left out, since it often cannot be pickled.
Result<Ref<Tuple>> attribute_error_reduce(Thread& thread, AttributeErrorObject& self) {
    return reduce_exception(thread, self, self.args, {{"name", self.name}, {"args", self.args}});
}

Result<Owned> attribute_error_state(Thread& thread, AttributeErrorObject& self) {
    Ref<Tuple> reduced = TRY(attribute_error_reduce(thread, self));
    return reduced->values().back();
}

constexpr MethodDef attribute_error_methods[] = {
    exception_new_method,
    method<"__init__(self, /, *args, name=<unset>, obj=<unset>)", attribute_error_init>(init_doc),
    method<"__reduce__(self, /)", attribute_error_reduce>(reduce_doc),
    method<"__getstate__(self, /)", attribute_error_state>("Gives the attributes that are pickled."),
};
constexpr PropertyDef attribute_error_properties[] = {
    writable_field<&AttributeErrorObject::name>("name", "The attribute that was not found."),
    writable_field<&AttributeErrorObject::object>("obj", "The object that lacks it."),
};

struct ImportErrorObject : Exception {
    void trace(Tracer& tracer) {
        Exception::trace(tracer);
        tracer(message, name, path, name_from);
    }
    Owned message;
    Owned name;
    Owned path;
    Owned name_from;
};

Result<void> import_error_init(Thread& thread, ImportErrorObject& self, Args args, Value name, Value path,
                               Value name_from) {
    self.message = args.count == 1 ? args[0] : Value{};
    self.name = name;
    self.path = path;
    self.name_from = name_from;
    return exception_init(thread, self, args);
}

Result<Ref<Str>> import_error_str(Thread& thread, Value self) {
    Value message = self.as<ImportErrorObject>().message;
    return message.is_exact<Str>() ? message.as<Str>() : exception_str(thread, self);
}

Result<Ref<Tuple>> import_error_reduce(Thread& thread, ImportErrorObject& self) {
    return reduce_exception(thread, self, self.args,
                            {{"name", self.name}, {"path", self.path}, {"name_from", self.name_from}});
}

constexpr MethodDef import_error_methods[] = {
    method<"__init__(self, /, *args, name=<unset>, path=<unset>, name_from=<unset>)", import_error_init>(init_doc),
    exception_new_method,
    method<"__reduce__(self, /)", import_error_reduce>(reduce_doc),
};
constexpr PropertyDef import_error_properties[] = {
    writable_field<&ImportErrorObject::message>("msg", "The message."),
    writable_field<&ImportErrorObject::name>("name", "The module's name."),
    writable_field<&ImportErrorObject::path>("path", "The module's file."),
    writable_field<&ImportErrorObject::name_from>("name_from", "The name that was to be imported from the module."),
};

struct SyntaxErrorObject : Exception {
    void trace(Tracer& tracer) {
        Exception::trace(tracer);
        tracer(message, filename, line, offset, text, end_line, end_offset, print_file_and_line);
    }
    Owned message;
    Owned filename;
    Owned line;
    Owned offset;
    Owned text;
    Owned end_line;
    Owned end_offset;
    Owned print_file_and_line;
};

Result<void> syntax_error_init(Thread& thread, SyntaxErrorObject& self, Args args) {
    TRY(exception_init(thread, self, args));
    if (args.count >= 1)
        self.message = args[0];
    if (args.count != 2)
        return {};
    Ref<Tuple> place = TRY(Tuple::from_iterable(thread, args[1]));
    Index count = place->length();
    if (count < 4 || count > 6)
        return thread.raise(Exc::TypeError, "function takes {} arguments ({} given)",
                            count < 4 ? "at least 4" : "at most 6", count);
    Index position = 0;
    for (Owned* member : {&self.filename, &self.line, &self.offset, &self.text, &self.end_line, &self.end_offset})
        *member = position < count ? (*place)[position++] : Value{};
    if (count == 5)
        return thread.raise(Exc::TypeError, "end_offset must be provided when end_lineno is provided");
    return {};
}

Result<Ref<Str>> syntax_error_str(Thread& thread, Value error) {
    auto& self = error.as<SyntaxErrorObject>();
    std::string place;
    if (self.filename.is<Str>()) {
        place = self.filename.as<Str>().utf8();
        place.erase(0, place.rfind('/') + 1);
    }
    if (is_exact_int(self.line)) {
        place += self.filename.is<Str>() ? ", line " : "line ";
        place += std::to_string(self.line.is_small_int() ? self.line.as_small_int() : -1);
    } else if (!self.filename.is<Str>()) {
        return to_str(thread, Owned{self.message.or_none()});
    }
    Owned message = self.message.or_none();
    return format_str(thread, "{} ({})", StrOf{message}, place);
}

constexpr MethodDef syntax_error_methods[] = {method<"__init__(self, /, *args, **kwargs)", syntax_error_init>(init_doc),
                                              exception_new_method};
constexpr PropertyDef syntax_error_properties[] = {
    writable_field<&SyntaxErrorObject::message>("msg", "What is wrong."),
    writable_field<&SyntaxErrorObject::filename>("filename", "The file that holds the error."),
    writable_field<&SyntaxErrorObject::line>("lineno", "The line where it starts."),
    writable_field<&SyntaxErrorObject::offset>("offset", "The column where it starts, from 1."),
    writable_field<&SyntaxErrorObject::text>("text", "The source of that line."),
    writable_field<&SyntaxErrorObject::end_line>("end_lineno", "The line where it ends."),
    writable_field<&SyntaxErrorObject::end_offset>("end_offset", "The column after its end."),
    writable_field<&SyntaxErrorObject::print_file_and_line>("print_file_and_line", "Unused."),
};

constinit const ExceptionClass classes[] = {
    exception_class<Exc::StopIteration>("An iterator has no more items.",
                                        {&layout_of<StopIterationObject>, stop_iteration_methods,
                                         stop_iteration_properties,
                                         [](Slots& slots) { slots.construct = construct_stop_iteration; }}),
    exception_class<Exc::SystemExit>(
        "Asks the interpreter to exit.",
        {&layout_of<SystemExitObject>, system_exit_methods, system_exit_properties, nullptr}),
    exception_class<Exc::KeyError>("A mapping does not have a key.", {.slots =
                                                                          [](Slots& slots) {
                                                                              slots.str = key_error_str;
                                                                              slots.construct = construct_exception;
                                                                          }}),
    exception_class<Exc::NameError>("A name is not defined.",
                                    {&layout_of<NameErrorObject>, name_error_methods, name_error_properties}),
    exception_class<Exc::UnboundLocalError>("A local variable was read while it had no value.",
                                            initialized_like(name_error_methods)),
    exception_class<Exc::AttributeError>(
        "An object does not have an attribute.",
        {&layout_of<AttributeErrorObject>, attribute_error_methods, attribute_error_properties}),
    exception_class<Exc::ImportError>("A module, or a name in it, cannot be imported.",
                                      {&layout_of<ImportErrorObject>, import_error_methods, import_error_properties,
                                       [](Slots& slots) { slots.str = import_error_str; }}),
    exception_class<Exc::ModuleNotFoundError>("A module does not exist.", initialized_like(import_error_methods)),
    exception_class<Exc::SyntaxError>("Source code is not valid.",
                                      {&layout_of<SyntaxErrorObject>, syntax_error_methods, syntax_error_properties,
                                       [](Slots& slots) { slots.str = syntax_error_str; }}),
    exception_class<Exc::IndentationError>("Source code is wrongly indented.", initialized_like(syntax_error_methods)),
    exception_class<Exc::TabError>("Indentation mixes tabs and spaces ambiguously.",
                                   initialized_like(syntax_error_methods)),
    exception_class<Exc::_IncompleteInputError>("Source code ends in the middle of a statement.",
                                                initialized_like(syntax_error_methods)),
};

}  // namespace

std::span<const ExceptionClass> classes_with_attributes() { return classes; }

}  // namespace pycore::builtins
