// The _tracemalloc module. It watches the heap, and observes the program to know which lines are running.
#include <set>
#include <unordered_map>

#include "pycore/api.h"
#include "pycore/heap_watcher.h"
#include "pycore/observer.h"

namespace pycore {
namespace {

struct Place {
    auto key() const { return std::pair{reinterpret_cast<uintptr_t>(filename.get()), line}; }
    bool operator<(const Place& other) const { return key() < other.key(); }

    Ref<Str> filename;
    int line;
};

struct Stack {
    bool operator<(const Stack& other) const { return std::tie(depth, places) < std::tie(other.depth, other.places); }

    std::vector<Place> places;  // The innermost first, and no more than the limit.
    int depth = 0;
};

struct Block {
    size_t size;
    const Stack* stack;
};

struct Recorder : Observer, HeapWatcher {
    ~Recorder() override {
        if (heap)
            watch_heap(*heap, nullptr);
    }

    Result<void> on_line(Thread& thread, Frame& frame) override {
        note_stack(thread, &frame);
        return {};
    }
    // A call, a return or another thread's turn may come in the middle of a line.
    Result<void> on_instruction(Thread& thread, Frame& frame, const Opcode&, const Opcode*) override {
        return &frame == noted_frame ? Result<void>{} : on_line(thread, frame);
    }

    void on_allocate(const void* memory, size_t size) override {
        if (is_paused)
            return;
        if (!kept_stack)
            kept_stack = &*stacks.insert(running).first;
        blocks[memory] = {size, kept_stack};
        total += size;
        peak = std::max(peak, total);
    }
    void on_free(const void* memory) override {
        if (auto block = blocks.extract(memory))
            total -= block.mapped().size;
    }

    void note_stack(Thread& thread, const Frame* frame) {
        noted_frame = frame;
        kept_stack = nullptr;
        running.places.clear();
        for (running.depth = 0; frame; frame = frame->caller) {
            if (running.depth++ < limit)
                running.places.push_back({frame->code->filename, std::max(frame->line(), 0)});
        }
        if (running.depth == 0)
            running = {{{thread.name<"<unknown>">(), 0}}, 1};
    }

    void clear() {
        blocks = {};
        kept_stack = nullptr;
        stacks.clear();
        total = peak = 0;
    }

    Heap* heap = nullptr;  // Null unless it is tracing.
    int limit = 1;
    bool is_paused = false;

    const Frame* noted_frame = nullptr;
    Stack running;
    const Stack* kept_stack = nullptr;  // The copy of `running` in `stacks`, once it has allocated.

    std::set<Stack> stacks;
    std::unordered_map<const void*, Block> blocks;
    size_t total = 0;
    size_t peak = 0;
};

Recorder& recorder_of(Thread& thread) { return thread.state<Recorder>(); }

Result<void> start(Thread& thread, int limit) {
    constexpr int most_frames = 65535;
    if (limit < 1 || limit > most_frames)
        return thread.raise(Exc::ValueError, "the number of frames must be in range [1; {}]", most_frames);
    Recorder& recorder = recorder_of(thread);
    if (recorder.heap)
        return {};
    recorder.limit = limit;
    recorder.heap = &thread.heap;
    recorder.note_stack(thread, thread.frame);
    add_observer(thread, recorder);
    watch_heap(thread.heap, &recorder);
    return {};
}

void stop(Thread& thread) {
    Recorder& recorder = recorder_of(thread);
    if (!std::exchange(recorder.heap, nullptr))
        return;
    watch_heap(thread.heap, nullptr);
    remove_observer(thread, recorder);
    recorder.clear();
}

Result<Ref<Tuple>> describe_stack(Thread& thread, const Stack& stack) {
    Ref<Tuple> places = TRY(Tuple::with_length(thread, std::ssize(stack.places)));
    for (size_t position = 0; position < stack.places.size(); ++position)
        places->items()[position] = pack(thread, stack.places[position].filename, stack.places[position].line);
    return places;
}

Result<Ref<List>> describe_blocks(Thread& thread, const std::vector<std::pair<const void*, Block>>& blocks) {
    constexpr int domain = 0;
    Ref<List> traces = make<List>(thread);
    std::unordered_map<const Stack*, Ref<Tuple>> described;
    for (const auto& [memory, block] : blocks) {
        Ref<Tuple>& places = described[block.stack];
        if (!places)
            places = TRY(describe_stack(thread, *block.stack));
        TRY(traces->append(thread, pack(thread, domain, block.size, places, block.stack->depth)));
    }
    return traces;
}

Result<Ref<List>> get_traces(Thread& thread) {
    Recorder& recorder = recorder_of(thread);
    recorder.is_paused = true;
    Result<Ref<List>> traces = describe_blocks(thread, {recorder.blocks.begin(), recorder.blocks.end()});
    recorder.is_paused = false;
    return traces;
}

Result<Owned> stack_of_object(Thread& thread, Value object) {
    const auto& blocks = recorder_of(thread).blocks;
    auto found = object.is_object() ? blocks.find(&object.object()) : blocks.end();
    return found == blocks.end() ? Result<Owned>{None} : describe_stack(thread, *found->second.stack);
}

Ref<Tuple> traced_memory(Thread& thread) { return pack(thread, recorder_of(thread).total, recorder_of(thread).peak); }

void reset_peak(Thread& thread) { recorder_of(thread).peak = recorder_of(thread).total; }

size_t own_memory(Thread& thread) {
    const Recorder& recorder = recorder_of(thread);
    size_t size =
        recorder.blocks.bucket_count() * sizeof(void*) + recorder.blocks.size() * (2 * sizeof(void*) + sizeof(Block));
    for (const Stack& stack : recorder.stacks)
        size += sizeof stack + stack.places.capacity() * sizeof(Place);
    return size;
}

constexpr MethodDef functions[] = {
    method<"start(nframe=1, /)", start>("Starts recording allocations, each with that many frames."),
    method<"stop()", stop>("Stops recording, and forgets the records."),
    method<"is_tracing()", [](Thread& thread) { return recorder_of(thread).heap != nullptr; }>(
        "Whether allocations are being recorded."),
    method<"clear_traces()", [](Thread& thread) { recorder_of(thread).clear(); }>("Forgets the records."),
    method<"get_traceback_limit()", [](Thread& thread) { return recorder_of(thread).limit; }>(
        "Gives the most frames that a record has."),
    method<"get_traced_memory()", traced_memory>("Gives the size of the recorded blocks, now and at its highest."),
    method<"reset_peak()", reset_peak>("Takes the present size as the highest."),
    method<"get_tracemalloc_memory()", own_memory>("Estimates the size of the records themselves."),
    method<"_get_traces()", get_traces>("Lists (domain, size, frames, depth) for each recorded block."),
    method<"_get_object_traceback(obj, /)", stack_of_object>("Gives the frames that made an object, or None."),
};

constexpr ModuleSpec tracemalloc_module{
    .name = "_tracemalloc", .doc = "Records where memory is allocated.", .functions = functions};

}  // namespace

PYCORE_MODULE(tracemalloc_module)

}  // namespace pycore
