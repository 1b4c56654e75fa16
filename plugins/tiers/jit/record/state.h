// The interpreter's registers and frames as a trace sees them.
//
// Counts are taken late. A register may hold an object without owning it, so long as nothing can free the object, and
// most such references are gone again before anything could. So before any count goes down, and before any call that
// may do that, every reference that nothing else keeps alive takes its count.
//
// An instruction makes all its checks first, since a failed one runs the whole instruction again in the interpreter.
// What it drops is released when it ends. Finalizers wait for the exit that follows.
#pragma once

#include "../lir/builder.h"
#include "../offsets.h"
#include "../options.h"
#include "../sites.h"

namespace pycore::jit {

struct Held {
    Id value = 0;
    bool is_owned = false;
};

// An object that has not been made, and may never be. Only the state's own references can refer to it.
struct VirtualObject {
    Id id;
    VirtualKind kind;
    Shape* shape = nullptr;
    std::vector<Held> fields;
    Id low = 0;  // The words of a wide int, whose magnitude has at most bit_count bits.
    Id high = 0;
    uint8_t bit_count = 0;
};

class State {
public:
    State(Unit& unit, Trace& trace, Builder& builder, const Options& options, int64_t& forced_exit_countdown)
        : unit_{unit}, trace_{trace}, lir_{builder}, options_{options}, forced_exit_countdown_{forced_exit_countdown} {}

    // What is known of values (values.cpp).
    Id literal(Value value) { return lir_.constant(static_cast<int64_t>(value.bits())); }
    Value constant_value(Id id) const { return lir_.is_constant(id) ? Value::from_bits(lir_[id].bits) : Value{}; }
    Fact fact(Id id);
    Id learn(Id id, Fact fact);
    Shape* shape_of(Id id) { return unit_.shapes[fact(id).shape]; }
    void forget_shape(const Shape& shape);
    void anchor(Id item, Id container);  // The container never lets go of it.
    Id resolve(Id id) const;             // What has taken its place, if anything has.
    void replace(Id id, Id replacement);
    Id word(Id id);     // As a Value. It may check that a float fits in one.
    Id real(Id id);     // Of a Float.
    Id boxed(Id real);  // A new reference to any float, even one that needs an object.
    void box(Id real);  // The same, for all that hold it.

    // Objects that have not been made (values.cpp).
    Id add_virtual(VirtualObject object);
    VirtualObject* virtual_object(Id id);
    bool has_virtuals() const { return !virtuals_.empty(); }
    void make_virtuals(bool keeps_words = false);  // Wide ints of up to 64 bits.
    bool reaches(Id from, Id to);
    Id allocate(Shape& shape, size_t tuple_items = 0);

    // The registers of the innermost frame, and counts (state.cpp).
    const Scope& scope() const { return *position.scope; }
    Id get(size_t number) { return load(scope().index_of(number)); }
    Id function() { return load(scope().base + Scope::FunctionRegister); }
    Held take(size_t number) { return take_at(scope().index_of(number)); }
    Held take_extra(Scope::Extra which) { return take_at(scope().base + which); }
    Id extra(Scope::Extra which) { return load(scope().base + which); }
    void set(size_t number, Held held);
    void forget(size_t number);  // An opaque call has written it.
    void kill(size_t number);    // An opaque call has consumed it.
    Id own(Held held);           // For storing elsewhere. The caller has called word().
    void drop(Held held);
    bool needs_release(size_t number);
    bool is_in_local(Id id) const;
    void release_dropped();
    enum class Counts : uint8_t { Safe, Exact };
    void take_counts(Counts how = Counts::Safe);

    // Frames (state.cpp).
    Id frame_address(size_t depth);
    Id frame_address() { return frame_address(scope().depth); }
    bool is_real() const { return scope().depth < position.real_frames; }
    void enter(const Scope& callee, Held function, Held first = {}, Held second = {});
    void enter_suspended(const Scope& callee, Id frame, const std::byte* pc);
    void leave();        // Forgets the innermost frame. Its registers have been dealt with.
    void push_frames();  // Their registers are still to be stored.
    void prepare(size_t first_index = 0, size_t left_out = SIZE_MAX);  // Makes the checks that storing registers needs.
    void store_registers(size_t first_index = 0);
    void settle();  // Leaves nothing for catch_up() to do.
    void forget_after_opaque_call();

    // Exits (snapshots.cpp).
    void restore(const Site& site, const std::bitset<256>& boxed);
    void move_to(std::byte* pc);
    void changed() { snapshot_.reset(); }
    Node with_exit(Node node, Reason reason);
    void guard(Condition condition, Id a, Id b, Reason reason);
    void guard(Condition condition, Id a, int64_t b, Reason reason) { guard(condition, a, lir_.constant(b), reason); }
    void guard(Condition condition, Id a, int b, Reason reason) { guard(condition, a, lir_.constant(b), reason); }
    void force_exits();
    Id exactly(Op op, Id a, Id b);
    bool is_crowded() const { return snapshot_values_.size() > slot_count / 2; }

    // Ends the trace with a jump to a version of the code here, and gives that if it is new (versions.cpp).
    Site* merge(Reason reason);

    Position position;
    uint8_t retries = 0;  // At this instruction.
    uint8_t generation = 0;
    bool needs_attention = false;  // The instruction may have postponed a finalizer, or run anything.
    bool is_too_large = false;

    template <class Member>
    Place in_thread(Member Thread::* member) {
        return {lir_.thread(), offset_of(member), Region::Volatile, sizeof(Member) < 8 ? sizeof(Member) : 8};
    }
    void add_to(const Place& place, int64_t amount) { lir_.store(place, lir_.with(Op::Add, lir_.load(place), amount)); }

private:
    struct Register {
        Id value = 0;  // 0 if it has not been loaded, and then `fact` is what is known.
        Fact fact;
        bool is_owned = false;
        bool is_stored = false;
        bool is_dead = false;
        bool may_point = true;  // The frame may have a pointer here.
    };
    struct Knowledge {
        Fact fact;
        Id anchor = 0;
        Id replacement = 0;
        Id real = 0;
    };

    Knowledge& knowledge(Id id);
    Id make(Id id);
    void hand_over(Id id, Id made);
    void check_boxes(Id id);
    void each_holder(auto visit) {
        for (Register& each : registers_) {
            if (each.value)
                visit(each.value, each.is_owned);
        }
        for (VirtualObject& object : virtuals_) {
            for (Held& field : object.fields)
                visit(field.value, field.is_owned);
        }
    }
    bool is_counted(Id id);
    bool is_held(Id id, bool must_own);
    bool is_kept_alive(Id id);
    void count(Op op, Id id);

    const Scope& scope_at(size_t depth) const;
    const Scope& scope_of(size_t index) const;
    Place place_of(size_t index);
    Fact fact_at(size_t index) {
        return registers_[index].value ? fact(registers_[index].value) : registers_[index].fact;
    }
    Id load(size_t index);
    Held take_at(size_t index);
    void store(size_t index);
    void push_frame(const Scope& callee);

    std::vector<Snapshot::Entry> expand(const Snapshot& snapshot) const;
    std::shared_ptr<const Snapshot> snapshot();
    void describe(Snapshot& snapshot, Snapshot::Entry& entry, Id id, std::vector<Id>& values);

    bool is_read_later(size_t index) const;
    bool keeps_constant(size_t index);
    void prepare_to_merge();
    int loss_in_joining(const Site& version);
    Site& add_version(Reason reason);
    void jump_to(Site& version);

    Unit& unit_;
    Trace& trace_;
    Builder& lir_;
    const Options& options_;
    std::vector<Register> registers_;
    std::vector<VirtualObject> virtuals_;
    std::vector<Knowledge> knowledge_;
    std::vector<Held> dropped_;
    int64_t& forced_exit_countdown_;
    bool is_building_ = false;  // The checks have been made, and no exit may be taken.
    Id addresses_[max_depth]{};
    std::shared_ptr<const Snapshot> snapshot_;
    std::vector<Id> snapshot_values_;
};

// A member of an object.
template <class Layout, class Member>
Place member(Id object, Member Layout::* which, Region region = Region::Member) {
    return {object, offset_of(which), region, sizeof(Member) < 8 ? sizeof(Member) : 8};
}

template <class R, class... P>
Node call_of(R (*function)(P...), Op op = Op::Call) {
    return {.op = op, .bits = reinterpret_cast<uint64_t>(function)};
}

// What an entry knows: only what the bytecode says.
Snapshot snapshot_at_entry(const Scope& scope, std::byte* pc);
// What a snapshot that does not list the register says of it.
Snapshot::Entry unlisted(const Scope& scope, size_t index, bool is_real);

}  // namespace pycore::jit
