// What generated code calls. Unless it says otherwise, none of it runs Python code.
#pragma once

#include "pycore/plain_lookup.h"
#include "pycore/tier.h"
#include "sites.h"

namespace pycore::jit::runtime {

// One step of the interpreter, which may run anything.
struct Step {
    Machine machine;
    Value end{};
    Flow flow = Flow::Next;
};
// Deals with a step that missed or ended the chain. In the second case the machine's pc becomes null.
void finish_step(Thread& thread, Step& step);

// With its header set, its class not yet counted, and its members and fields still to be written.
Object& allocate_object(Thread& thread, Shape& shape, size_t tuple_items);
constexpr int32_t first_field_offset(VirtualKind kind) {
    return kind == VirtualKind::Tuple ? sizeof(Tuple) : sizeof(Object);
}

Owned float_from_bits(Thread& thread, uint64_t bits);
using Maker = Owned (*)(Thread&, uint64_t low, uint64_t high);
Maker maker_of(VirtualKind kind);  // Of those that are two words.
uint64_t wide_remainder(uint64_t low, uint64_t high, uint64_t divisor);
Result<Owned> arithmetic(Thread& thread, BinaryOp op, Value left, Value right);  // Of built-in values.

void try_to_grow(Thread& thread, List& list);
Result<Owned> list_with_capacity(Thread& thread, Index capacity);
Result<Owned> make_dict(Thread& thread, const Value* keys_and_values, size_t count);
Result<Owned> join_parts(Thread& thread, const Value* parts, size_t count);
Result<Owned> format_plain(Thread& thread, Value value, Value spec);
// Takes the caller's reference to `text`, unless it fails.
Result<Owned> append_text(Thread& thread, Str& text, const Str& suffix);
Result<Owned> construct(Thread& thread, Type& type, const Value* arguments, size_t count);
Result<Owned> assign_item(Thread& thread, Value container, Value key, Value value);

int64_t strs_are_equal(const Str& left, const Str& right);
int64_t compare_strs(const Str& left, const Str& right);
int64_t str_contains(const Str& text, const Str& part);
int64_t has_name(Value dict_or_empty, const Str& name);

// These give True, False or `undecided`.
Value sequence_contains(Value list_or_tuple, Value item);
Value compare_plain_tuples(const Tuple& left, const Tuple& right, CompareOp op);
Value has_class(Thread& thread, Value value, const Type& type);

}  // namespace pycore::jit::runtime
