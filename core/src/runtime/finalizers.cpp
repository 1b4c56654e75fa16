#include "runtime/finalizers.h"

#include <algorithm>

#include "heap/pages.h"
#include "imports/import_state.h"
#include "pycore/attributes.h"
#include "pycore/generator.h"
#include "pycore/interpreter.h"

namespace pycore {
namespace {

// Lib's own functions only take a dead reference out of a container. weakref.finalize objects are not functions.
bool has_effective_callback(Thread& thread, const WeakRef& reference) {
    if (!reference.referent || !reference.callback || reference.callback.is_none())
        return false;
    const auto* function = reference.callback.as_if<Function>();
    return !function || !is_library_code(thread, *function->code);
}

bool awaits_finalizer(const Object& object) {
    if (!object.shape->type->slots.finalize || (object.flags & ObjectHeader::finalized))
        return false;
    return !Generator::matches(object) || static_cast<const Generator&>(object).state != GeneratorState::Finished;
}

Owned attribute_or_empty(Thread& thread, Value object, std::string_view name) {
    Result<Owned> found = object ? find_attr(thread, object, name) : Owned{};
    if (found.failed())
        thread.take_exception();
    return found.ok() ? found.value() : Owned{};
}

// Shutdown flushes these itself.
void drop_standard_streams(Thread& thread, std::vector<Owned>& objects) {
    for (const char* name : {"__stdin__", "__stdout__", "__stderr__"}) {
        Owned text = sys_namespace(thread).get_name(thread, name);
        if (std::ranges::find(objects, text.get(), &Owned::get) == objects.end())
            continue;
        Owned buffer = attribute_or_empty(thread, text, "buffer");
        Owned raw = attribute_or_empty(thread, buffer, "raw");
        std::erase_if(objects, [&](Value object) { return object == text || object == buffer || object == raw; });
    }
}

}  // namespace

bool is_teardown_observable(Thread& thread) {
    const CollectorControls& controls = collector_controls(thread);
    const Options& options = thread.interpreter.options();
    // A native object that holds no references is not listed below, and may warn that it was left open.
    if (controls.debug != 0 || (controls.callbacks && controls.callbacks->length() != 0) || options.dev_mode ||
        !options.warning_filters.empty())
        return true;
    std::vector<Owned> natives;
    for (Object* object : list_finalizable(*thread.heap.state)) {
        if (object->kind == Kind::WeakRef && has_effective_callback(thread, static_cast<WeakRef&>(*object)))
            return true;
        if (!awaits_finalizer(*object))
            continue;
        if (object->shape->type->has(IsClass))
            return true;
        natives.emplace_back(*object);
    }
    drop_standard_streams(thread, natives);
    return std::ranges::any_of(natives,
                               [&](Value object) { return attribute_or_empty(thread, object, "closed") != True; });
}

}  // namespace pycore
