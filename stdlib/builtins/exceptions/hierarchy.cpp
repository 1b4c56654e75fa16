// The exception classes that add nothing to their bases, and the making of the whole hierarchy.
#include "../families.h"
#include "exceptions.h"

namespace pycore::builtins {
namespace {

using enum Exc;

constinit const ExceptionClass plain_classes[] = {
    exception_class<GeneratorExit>("Asks a generator or coroutine to finish."),
    exception_class<KeyboardInterrupt>("The user interrupted the program."),
    exception_class<Exc::Exception>("The base of the exceptions that do not mean to end the program."),
    exception_class<ArithmeticError>("The base of errors in arithmetic."),
    exception_class<FloatingPointError>("A floating-point operation failed."),
    exception_class<OverflowError>("A result is too large to represent."),
    exception_class<ZeroDivisionError>("A divisor is zero."),
    exception_class<AssertionError>("An assertion does not hold."),
    exception_class<BufferError>("A buffer cannot be used in this way."),
    exception_class<EOFError>("The input ended too soon."),
    exception_class<LookupError>("The base of errors for a key or index that is absent."),
    exception_class<IndexError>("An index lies outside its sequence."),
    exception_class<MemoryError>("There is not enough memory."),
    exception_class<ReferenceError>("A weak proxy was used after its object was freed."),
    exception_class<RuntimeError>("An error that no other class describes."),
    exception_class<NotImplementedError>("An operation has no implementation yet."),
    exception_class<PythonFinalizationError>("An operation is not possible while the interpreter shuts down."),
    exception_class<RecursionError>("Calls are nested too deeply."),
    exception_class<StopAsyncIteration>("An asynchronous iterator has no more items."),
    exception_class<SystemError>("The interpreter or a plugin has a fault."),
    exception_class<TypeError>("A value has the wrong type."),
    exception_class<ValueError>("A value has the right type, but is not acceptable."),
    exception_class<UnicodeError>("The base of errors in encoding and decoding text."),
    exception_class<Warning>("The base of the warning categories."),
    exception_class<BytesWarning>("Warns of bytes that are compared with or converted to text."),
    exception_class<DeprecationWarning>("Warns developers of a feature that is deprecated."),
    exception_class<EncodingWarning>("Warns of an encoding that is left to the locale."),
    exception_class<FutureWarning>("Warns users of behaviour that will change."),
    exception_class<ImportWarning>("Warns of a likely mistake in importing."),
    exception_class<PendingDeprecationWarning>("Warns of a feature that will be deprecated."),
    exception_class<ResourceWarning>("Warns of a resource that was not released."),
    exception_class<RuntimeWarning>("Warns of doubtful behaviour at run time."),
    exception_class<SyntaxWarning>("Warns of doubtful syntax."),
    exception_class<UnicodeWarning>("Warns of a likely mistake in handling Unicode."),
    exception_class<UserWarning>("The default category of warnings."),
};

void set_class(Thread& thread, Exc kind, Type& type) { thread.builtins.exceptions[static_cast<size_t>(kind)] = &type; }

struct GroupClass {
    Ref<Type> type;
};

}  // namespace

Result<void> install_exception_types(Thread& thread) {
    TRY(install_type(thread, Kind::Exception, base_exception_spec));
    set_class(thread, BaseException, thread.type(Kind::Exception));
    for (std::span<const ExceptionClass> family :
         {std::span<const ExceptionClass>{plain_classes}, classes_with_attributes(), os_error_classes(),
          unicode_error_classes(), exception_group_classes()}) {
        for (const ExceptionClass& entry : family)
            set_class(thread, entry.kind, thread.type(entry.spec));
    }

    // A native type has one base, so this one is a class.
    Ref<Type>& group = thread.state<GroupClass>().type;
    group = TRY(make_class(thread, "builtins.ExceptionGroup",
                           pack(thread, thread.type(BaseExceptionGroup), thread.type(Exc::Exception))));
    set_class(thread, ExceptionGroup, *group);
    return {};
}

Result<void> add_exception_names(Thread& thread, Module& module) {
    for (Type* type : thread.builtins.exceptions)
        TRY(module.add_type(thread, *type));
    TRY(module.add(thread, "EnvironmentError", thread.type(OSError)));
    return module.add(thread, "IOError", thread.type(OSError));
}

}  // namespace pycore::builtins
