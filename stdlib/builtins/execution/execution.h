// The types of running code, and what generators, coroutines and async generators share.
#pragma once

#include "pycore/api.h"
#include "pycore/classes.h"
#include "pycore/generator.h"

namespace pycore::builtins {

extern const TypeSpec code_spec;
extern const TypeSpec frame_spec;
extern const TypeSpec traceback_spec;
extern const TypeSpec generator_spec;
extern const TypeSpec coroutine_spec;
extern const TypeSpec async_generator_spec;

Result<Owned> make_frame_locals_proxy(Thread& thread, FrameObject& frame);

// The arguments of throw(): an exception, or a class with perhaps a value and a traceback.
struct Thrown {
    Result<void> warn_if_deprecated(Thread& thread, std::string_view method) const;
    Result<Ref<Exception>> to_exception(Thread& thread) const;

    Value type;
    Value value{};
    Value traceback{};
};

// What send() and throw() give: the yielded value, or else StopIteration or StopAsyncIteration.
Result<Owned> yielded_value(Thread& thread, const Generator& generator, Result<Resumed> outcome);

Result<Ref<Str>> generator_repr(Thread& thread, Value generator);
Result<void> finalize_generator(Thread& thread, Value generator);
Result<void> set_generator_name(Thread& thread, Generator& self, Value name);
Result<void> set_generator_qualified_name(Thread& thread, Generator& self, Value name);
Owned generator_frame(Thread& thread, Generator& self);
inline Value generator_delegate(Thread&, Generator& self) { return self.delegate(); }
inline bool is_running(Thread&, Generator& self) { return self.state == GeneratorState::Running; }
inline bool is_suspended(Thread&, Generator& self) {
    return self.state == GeneratorState::Suspended || self.state == GeneratorState::Delegating;
}

consteval PropertyDef name_property(const char* doc) {
    return {"__name__", doc, binding::get_field<&Generator::name>, binding::set_property<set_generator_name>};
}
consteval PropertyDef qualified_name_property(const char* doc) {
    return {"__qualname__", doc, binding::get_field<&Generator::qualified_name>,
            binding::set_property<set_generator_qualified_name>};
}

inline constexpr const char* send_doc = "Resumes it with a value, and gives what it yields next.";
inline constexpr const char* throw_doc = "Raises an exception where it is paused, and gives what it yields next.";
inline constexpr const char* close_doc = "Raises GeneratorExit where it is paused.";

}  // namespace pycore::builtins
