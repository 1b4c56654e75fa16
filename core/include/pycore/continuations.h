// The ends of operations whose special method has been called, for those that call it without the C stack.
// frame_stack.h has the commonest.
#pragma once

#include "pycore/frame_stack.h"

namespace pycore {

// For these two, `first` is the method's self, `second` the other operand, and the detail an Operator::code().
Result<Owned> resume_in_place(Thread& thread, Continuation& continuation, Owned result);
Result<Owned> resume_reflected(Thread& thread, Continuation& continuation, Owned result);
Result<Owned> resume_length(Thread& thread, Continuation& continuation, Owned result);
Result<Owned> resume_membership(Thread& thread, Continuation& continuation, Owned result);  // The detail negates.

// For OnReturn::Branch. The detail is the jump's target, with these in its low bits. Gives whether to jump.
enum BranchDetail : uint64_t { JumpsIfTrue = 1, IsLength = 2, BranchBits = 3 };
Result<Owned> resume_truth(Thread& thread, Continuation& continuation, Owned result);

// Check what __len__ and __bool__ gave.
Result<Index> checked_length(Thread& thread, Value result);
Result<bool> checked_truth(Thread& thread, Value result);
Result<Owned> binary_after_both(Thread& thread, BinaryOp op, Value left, Value right, bool in_place);
Str& next_method_name(Thread& thread);

}  // namespace pycore
