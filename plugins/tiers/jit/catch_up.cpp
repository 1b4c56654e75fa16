// Leaving native code: makes the frames and objects that it did without, and takes the counts that it put off.
#include "pycore/tuple_building.h"
#include "runtime.h"
#include "sites.h"

namespace pycore::jit {
namespace {

using From = Snapshot::From;

class CatchingUp {
public:
    CatchingUp(Thread& thread, const Site& site, const uint64_t* locations, std::bitset<256>& boxed)
        : thread_{thread}, site_{site}, snapshot_{*site.snapshot}, locations_{locations}, boxed_{boxed},
          objects_(snapshot_.virtuals.size()) {}

    void run() {
        const Position& position = snapshot_.position;
        for (const Scope* scope = position.scope; scope; scope = scope->caller)
            scopes_[scope->depth] = scope;
        Frame* frame = thread_.frame;
        for (size_t depth = position.real_frames; depth-- > 0; frame = frame->caller)
            frames_[depth] = frame;
        for (size_t depth = position.real_frames; depth <= position.scope->depth; ++depth)
            push(*scopes_[depth]);

        size_t depth = 0;
        for (const Snapshot::Entry& entry : snapshot_.registers) {
            while (entry.index >= scopes_[depth]->end())
                ++depth;
            if (entry.is_stored || (entry.from == From::Nowhere && !entry.may_point))
                continue;
            auto* place = reinterpret_cast<std::byte*>(frames_[depth]) + scopes_[depth]->offset_of(entry.index);
            new (place) Owned{take(entry)};
        }
    }

private:
    void push(const Scope& scope) {
        if (scope.has_continuation())
            push_continuation(thread_, scope.resume_function(), {}, {}, scope.detail);
        Frame& caller = *thread_.frame;
        // The function is one of the snapshot's registers.
        Frame& frame = push_frame(thread_, *caller.function, *scope.code, 0);
        caller.pc = scope.call_pc;
        frame.caller = &caller;
        frame.return_pc = scope.return_pc;
        frame.return_register = scope.return_register;
        frame.on_return = scope.on_return();
        thread_.frame = frames_[scope.depth] = &frame;
    }

    uint64_t bits_of(const Snapshot::Entry& entry) const {
        return entry.from == From::Constant ? snapshot_.constants[entry.position]
                                            : locations_[site_.locations[entry.position]];
    }

    Owned take(const Snapshot::Entry& entry) {
        if (entry.from == From::Nowhere)
            return {};
        if (entry.from == From::Virtual)
            return object(entry.position);
        if (entry.from == From::Real)
            return real(entry);
        Value value = Value::from_bits(bits_of(entry));
        return entry.is_owned ? Owned::adopt(value) : Owned{value};
    }

    // A NaN is equal only to the very same object, so each float is boxed once.
    Owned real(const Snapshot::Entry& entry) {
        for (const auto& [position, box] : boxes_) {
            if (position == entry.position)
                return box;
        }
        Owned made = make_float(thread_, std::bit_cast<double>(bits_of(entry)));
        if (made.is_object()) {
            boxed_.set(entry.position);
            boxes_.emplace_back(entry.position, made);
        }
        return made;
    }

    Owned object(size_t number) {
        if (objects_[number])
            return objects_[number];
        auto [first, last] = std::ranges::equal_range(snapshot_.fields, number, {}, &Snapshot::Entry::index);
        std::span<const Snapshot::Entry> fields{first, last};
        return objects_[number] = make_object(snapshot_.virtuals[number], fields);
    }

    Owned make_object(const Snapshot::Object& plan, std::span<const Snapshot::Entry> fields) {
        if (!plan.shape)
            return runtime::maker_of(plan.kind)(thread_, bits_of(fields[0]), bits_of(fields[1]));
        Object& made =
            runtime::allocate_object(thread_, *plan.shape, plan.kind == VirtualKind::Tuple ? fields.size() : 0);
        if (plan.shape->owns_type)
            retain(*plan.shape->type);
        Owned* place = &field_at(made, runtime::first_field_offset(plan.kind));
        for (const Snapshot::Entry& field : fields)
            new (place++) Owned{take(field)};
        return Owned::adopt(made);
    }

    Thread& thread_;
    const Site& site_;
    const Snapshot& snapshot_;
    const uint64_t* locations_;
    std::bitset<256>& boxed_;
    std::vector<Owned> objects_;
    std::vector<std::pair<uint8_t, Owned>> boxes_;
    const Scope* scopes_[max_depth];
    Frame* frames_[max_depth];
};

}  // namespace

void catch_up(Thread& thread, const Site& site, const uint64_t* locations, std::bitset<256>& boxed) {
    boxed.reset();
    CatchingUp{thread, site, locations, boxed}.run();
}

}  // namespace pycore::jit
