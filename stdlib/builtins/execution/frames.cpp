// Frames and tracebacks.
#include "execution.h"
#include "pycore/line_jump.h"

namespace pycore::builtins {
namespace {

std::optional<int> known_line(int line) { return line >= 0 ? std::optional{line} : std::nullopt; }

Value frame_back(Thread& thread, FrameObject& self) {
    FrameObject* back = self.back(thread);
    return back ? Value{*back} : None;
}

Result<Owned> frame_names(Thread& thread, FrameObject& self) {
    Frame& frame = *self.frame;
    bool shows_slots = frame.code->has(Optimized);
    for (Index slot = 0; !shows_slots && slot < frame.code->local_names->length(); ++slot)
        shows_slots = (frame.code->local_kind(slot) & HiddenLocal) && frame.local(slot);
    return shows_slots ? make_frame_locals_proxy(thread, self) : frame.names();
}

Result<Owned> frame_code(Thread& thread, FrameObject& self) {
    TRY(audit(thread, "object.__getattr__", {self, thread.name<"f_code">()}));
    return *self.frame->code;
}

Value frame_globals(Thread&, FrameObject& self) { return self.frame->globals(); }
Value frame_builtins(Thread&, FrameObject& self) { return self.frame->builtins(); }
int frame_offset(Thread&, FrameObject& self) { return self.frame->offset(); }
std::optional<int> frame_line(Thread&, FrameObject& self) { return known_line(self.frame->line()); }

Result<void> set_frame_line(Thread& thread, FrameObject& self, Value line) {
    if (!line)
        return thread.raise(Exc::AttributeError, "cannot delete attribute");
    if (!is_exact_int(line))
        return thread.raise(Exc::ValueError, "lineno must be an integer");
    if (!line.is_small_int() || line.as_small_int() != static_cast<int>(line.as_small_int()))
        return thread.raise(Exc::ValueError, "lineno out of range");
    return jump_to_line(thread, self, static_cast<int>(line.as_small_int()));
}

void set_frame_trace(Thread&, FrameObject& self, Value function) {
    self.trace_function = function.is_none() ? Value{} : function;
}

template <bool FrameObject::* Switch>
Result<void> set_switch(Thread& thread, FrameObject& self, Value is_on) {
    if (!is_on)
        return thread.raise(Exc::TypeError, "can't delete numeric/char attribute");
    if (!is_on.is_bool())
        return thread.raise(Exc::TypeError, "attribute value type must be bool");
    self.*Switch = is_on.as_bool();
    return {};
}

template <bool FrameObject::* Switch>
consteval PropertyDef switch_property(const char* name) {
    return {name, nullptr, binding::get_field<Switch>, binding::set_property<set_switch<Switch>>};
}

Result<void> frame_clear(Thread& thread, FrameObject& self) { return self.clear(thread); }

Result<Ref<Str>> frame_repr(Thread& thread, Value self) {
    const Frame& frame = *self.as<FrameObject>().frame;
    return format_str(thread, "<frame at {}, file {}, line {}, code {}>", address_of(self), Repr{frame.code->filename},
                      frame.line(), *frame.code->name);
}

constexpr MethodDef frame_methods[] = {
    method<"clear(self, /)", frame_clear>("Releases the local variables of a frame that has ended.")};

constexpr PropertyDef frame_properties[] = {
    property<frame_back>("f_back"),
    property<frame_names>("f_locals"),
    property<frame_globals>("f_globals"),
    property<frame_builtins>("f_builtins"),
    property<frame_code>("f_code"),
    property<frame_offset>("f_lasti"),
    property<frame_line, set_frame_line>("f_lineno"),
    {"f_trace", nullptr, binding::get_field<&FrameObject::trace_function>, binding::set_property<set_frame_trace>},
    switch_property<&FrameObject::traces_lines>("f_trace_lines"),
    switch_property<&FrameObject::traces_opcodes>("f_trace_opcodes"),
};

Result<void> set_traceback_next(Thread& thread, Traceback& self, Value next) {
    if (!next)
        return thread.raise(Exc::TypeError, "can't delete tb_next attribute");
    if (!next.is_none() && !next.is<Traceback>())
        return thread.raise(Exc::TypeError, "expected traceback object, got '{}'", TypeName{next});
    for (const Traceback* link = next.as_if<Traceback>(); link; link = link->next.get()) {
        if (link == &self)
            return thread.raise(Exc::ValueError, "traceback loop detected");
    }
    self.next = next.is_none() ? nullptr : Ref{next.as<Traceback>()};
    return {};
}

Result<Owned> traceback_new(Thread& thread, Type&, Value next, FrameObject& frame, int offset, int line) {
    if (!next.is_none() && !next.is<Traceback>())
        return thread.raise(Exc::TypeError, "expected traceback object or None, got '{}'", TypeName{next});
    Ref<Traceback> traceback = make<Traceback>(thread);
    traceback->next = next.is_none() ? nullptr : Ref{next.as<Traceback>()};
    traceback->frame = frame;
    traceback->offset = offset;
    traceback->given_line = line;
    return traceback;
}

std::optional<int> traceback_line(Thread&, Traceback& self) { return known_line(self.line()); }

Result<Ref<List>> traceback_dir(Thread& thread, Traceback&) {
    return List::from(thread, pack(thread, "tb_frame", "tb_next", "tb_lasti", "tb_lineno")->values());
}

constexpr MethodDef traceback_methods[] = {
    method<"__new__(cls, /, tb_next, tb_frame, tb_lasti, tb_lineno)", traceback_new>("Makes a traceback entry."),
    method<"__dir__(self, /)", traceback_dir>("Lists the four attributes."),
};

constexpr PropertyDef traceback_properties[] = {
    {"tb_next", nullptr, binding::get_field<&Traceback::next>, binding::set_property<set_traceback_next>},
    field<&Traceback::frame>("tb_frame"),
    field<&Traceback::offset>("tb_lasti"),
    property<traceback_line>("tb_lineno"),
};

}  // namespace

constinit const TypeSpec frame_spec{.name = "frame",
                                    .methods = frame_methods,
                                    .properties = frame_properties,
                                    .slots = [](Slots& slots) { slots.repr = frame_repr; }};

constinit const TypeSpec traceback_spec{.name = "traceback",
                                        .doc = "One of the frames that an exception passed through.",
                                        .methods = traceback_methods,
                                        .properties = traceback_properties};

}  // namespace pycore::builtins
