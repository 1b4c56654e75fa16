// Frame objects, and frames as programs see them.
#include <cstring>

#include "pycore/dict.h"
#include "pycore/exception.h"
#include "pycore/watching.h"
#include "vm/eval_loop.h"
#include "vm/linked_code.h"

namespace pycore {
namespace {

void release_registers(Frame& frame) {
    for (size_t number = 0; number < frame.code->register_count; ++number)
        frame.registers()[number] = Owned{};
}

void release_contents(Frame& frame) {
    release_registers(frame);
    Ref<Function> function = Ref<Function>::adopt(std::exchange(frame.function, nullptr));
}

// The copy borrows its object, and owns its code: the collector may take its function first.
void take_over(Thread& thread, FrameObject& object, Frame& frame) {
    size_t size = frame.code->frame_size;
    object.frame = static_cast<Frame*>(std::memcpy(operator new(size), &frame, size));
    object.frame->object = &object;
    object.frame->caller = nullptr;
    object.frame->in_generator = false;
    object.owns_frame = true;
    retain(*frame.code);
    if (frame.caller && !frame.in_generator)
        object.final_back = FrameObject::of(thread, *frame.caller);
}

// A slot that is to hold a cell holds the plain argument until the prologue has run.
Cell* cell_in(Frame& frame, size_t slot) {
    return frame.code->local_kind(slot) & (CellLocal | FreeLocal) ? frame.registers()[slot].as_if<Cell>() : nullptr;
}

}  // namespace

size_t current_index(const Frame& frame) {
    const LinkedCode& linked = *frame.code->linked;
    int traced = frame.object ? frame.object->traced_index : -1;
    if (traced >= 0 && linked.start() + linked.instructions[traced].position == frame.pc)
        return traced;
    return linked.index_at(frame.pc);
}

// A prologue that is not stored comes before offset 0.
int Frame::offset() const {
    const LinkedCode& linked = *code->linked;
    size_t index = current_index(*this);
    size_t body = linked.body_start + 1;
    bool is_unstored = index < body && body < linked.instructions.size() && linked.instructions[body].offset == 0;
    return is_unstored ? -1 : static_cast<int>(linked.instructions[index].offset);
}
int Frame::line() const { return code->linked->line_of(*code, current_index(*this)); }

int Traceback::line() const {
    if (given_line >= 0 || !frame || !frame->frame)
        return given_line;
    return frame->frame->code->span_at(offset).line;
}

Value Frame::local(size_t slot) {
    Cell* cell = cell_in(*this, slot);
    return cell ? cell->contents : registers()[slot];
}

Result<void> Frame::set_local(Thread& thread, size_t slot, Value value) {
    if (Cell* cell = cell_in(*this, slot)) {
        cell->contents = value;
        return {};
    }
    if (Owned& place = registers()[slot]; place.is_object() && place != value) {
        FrameObject& keeper = FrameObject::of(thread, *this);
        if (!keeper.overwritten)
            keeper.overwritten = make<List>(thread);
        TRY(keeper.overwritten->append(thread, place));
    }
    note_change(*code);
    registers()[slot] = value;
    return {};
}

FrameObject& FrameObject::of(Thread& thread, Frame& frame) {
    if (!frame.object) {
        frame.object = make<FrameObject>(thread).leak();
        frame.object->frame = &frame;
    }
    return *frame.object;
}

FrameObject::~FrameObject() {
    if (!owns_frame)
        return;
    release_contents(*frame);
    release(*frame->code);
    operator delete(frame);
}

void FrameObject::trace(Tracer& tracer) {
    tracer(final_back, trace_function, extra_locals, overwritten, handled_on_entry);
    if (owns_frame)
        trace_frame(*frame, tracer);
}

void trace_frame(Frame& frame, Tracer& tracer) {
    for (size_t number = 0; number < frame.code->register_count; ++number)
        tracer(frame.registers()[number]);
    tracer(reinterpret_cast<Ref<Function>&>(frame.function));
}

FrameObject* FrameObject::back(Thread& thread) const {
    if (owns_frame)
        return final_back.get();
    if (frame->in_generator && Generator::of(*frame).state != GeneratorState::Running)
        return nullptr;
    return frame->caller ? &of(thread, *frame->caller) : nullptr;
}

Result<void> FrameObject::clear(Thread& thread) {
    if (!owns_frame) {
        GeneratorState state = frame->in_generator ? Generator::of(*frame).state : GeneratorState::Running;
        if (state == GeneratorState::Running)
            return thread.raise(Exc::RuntimeError, "cannot clear an executing frame");
        if (state != GeneratorState::Created)
            return thread.raise(Exc::RuntimeError, "cannot clear a suspended frame");
        Ref<Generator> generator = Generator::of(*frame);
        TRY(generator->shape->type->slots.finalize(thread, generator));
        TRY(generator_close(thread, *generator));
    }
    trace_function = Owned{};
    extra_locals = nullptr;
    overwritten = nullptr;
    Owned names = frame->code->has(Optimized) ? Value{} : frame->names();
    release_registers(*frame);
    if (names)
        frame->registers()[frame->code->local_count - 1] = std::move(names);
    return {};
}

void clear_frame(Thread& thread, Frame& frame) {
    if (frame.object && frame.object->handled_on_entry)
        thread.handled->exception = std::exchange(frame.object->handled_on_entry, Owned{});
    Ref<FrameObject> object = Ref<FrameObject>::adopt(std::exchange(frame.object, nullptr));
    if (object && object->refcount > 1) {
        take_over(thread, *object, frame);
        return;
    }
    if (object)
        std::exchange(object, nullptr)->frame = nullptr;
    release_contents(frame);
}

Result<Owned> frame_locals(Thread& thread, Frame& frame) {
    const Code& code = *frame.code;
    bool is_function = code.has(Optimized);
    auto is_shown = [&](size_t slot) {
        return (is_function || (code.local_kind(slot) & HiddenLocal)) && frame.local(slot);
    };
    size_t count = code.local_names->length();
    size_t first = 0;
    while (first < count && !is_shown(first))
        ++first;
    if (!is_function && first == count)
        return frame.names();

    Ref<Dict> snapshot = make<Dict>(thread);
    for (size_t slot = first; slot < count; ++slot) {
        if (is_shown(slot))
            TRY(snapshot->set(thread, code.local_names->values()[slot], frame.local(slot)));
    }
    if (frame.object && frame.object->extra_locals)
        TRY(snapshot->merge(thread, Owned{frame.object->extra_locals}));
    return snapshot;
}

}  // namespace pycore
