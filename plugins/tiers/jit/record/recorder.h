// Records a trace by running the program: each instruction is turned into LIR for the values that it has now, with
// guards for what that assumes, and is then run by the interpreter so that the next one has values too.
//
// A method for an opcode gives false to leave the instruction to the interpreter's own body. It may have added guards
// by then, but must have changed nothing.
#pragma once

#include "../jit.h"
#include "../runtime.h"
#include "pycore/native.h"
#include "state.h"

namespace pycore::jit {

// An operand, with the value that it has as it is recorded.
struct Input {
    Id id = 0;
    Value seen;
    Source source{};
};
using Inputs = std::vector<Input>;

inline bool is_small(Value value) { return value.is_small_int() || value.is_bool(); }

class Recorder {
public:
    struct Outcome {
        std::byte* pc = nullptr;  // Where the program has got to. Null if the chain of handlers has ended.
        Site* new_version = nullptr;
        bool is_usable = false;
    };

    Recorder(Jit& jit, Thread& thread, Site& start);
    Outcome record(const std::bitset<256>& boxed);
    Trace& trace() { return trace_; }

private:
    using enum Condition;
    using Method = bool (Recorder::*)();
    struct Methods;

    // recorder.cpp
    bool merges_here(const Bytecode::Point& point) const;
    bool record_instruction(const Bytecode::Point& point);
    bool run_instruction();
    Id call_step();

    bool record_step(bool is_known);
    void finish_instruction();
    void dispatch(Id pc);

    // operands.cpp
    Input input(Source source);
    Input input(int which = 0) { return input(instruction_.source(which)); }
    Input right_input();  // The second source, or the constant.
    Input local(uint16_t number) { return input({number, false}); }
    Input known(Value value) { return {state_.literal(value), value}; }
    Inputs listed_inputs();
    Fact fact(const Input& input) { return state_.fact(input.id); }
    Id word(const Input& input) { return state_.word(input.id); }
    Id bits(Value value) { return state_.literal(value); }
    Held take(const Input& input);
    void consume(const Input& input) { state_.drop(take(input)); }
    // Ends an instruction. The result is borrowed, or is a new reference.
    bool give(Id result, std::span<const Input> operands, bool is_owned = false);
    bool give(Id result, std::initializer_list<Input> operands, bool is_owned = false) {
        return give(result, std::span{operands}, is_owned);
    }
    bool give_flag(Id flag, std::initializer_list<Input> operands) {
        return give(lir_.apply(Op::Boolean, flag), operands);
    }
    void guard(Condition condition, Id a, auto b, Reason reason) { state_.guard(condition, a, b, reason); }
    Id expect_tag(const Input& input);   // That it has now. An object is only checked to be one.
    Id expect_kind(const Input& input);  // Also its exact kind.
    bool expect_shape(const Input& input);
    bool expect_type(const Input& input);                   // Of any value.
    Input member_of(const Input& object, size_t position);  // Of a range, slice or bound method.
    bool expect_same(Input& input);                         // Makes it a constant, if it can be watched.
    void expect_flag(Id flag, bool is_set, Reason reason) { guard(is_set ? NotEqual : Equal, flag, 0, reason); }
    void overwrite(const Place& place, Value seen, const Input& value);

    Id call(Node function, std::initializer_list<Id> arguments) { return lir_.append(function, std::span{arguments}); }
    void call_if_equal(Id left, Id right, Node function, Id argument);
    Id call_checked(Node function, std::initializer_list<Id> arguments);
    // For a function that may change objects or release them, but runs no Python code.
    Id call_changing(Node function, std::initializer_list<Id> arguments);
    void begin_opaque();
    void end_opaque();
    // Ends an instruction with a call that may run anything. The state has been settled.
    bool give_opaquely(Node function, std::initializer_list<Id> arguments, std::span<const Input> operands);

    Id in_scratch(std::span<const Input> values);

    // control.cpp
    bool nothing() { return true; }
    bool by_interpreter() { return false; }
    bool move();
    bool load_const();
    bool pop();
    bool swap();
    bool jump();
    Id truth_of(const Input& value);
    bool branch(const Input& subject, Id flag, bool is_set, bool jumps_if_set);
    template <bool Sense>
    bool jump_if();
    template <bool Sense>
    bool jump_if_none();
    bool call_truth(const Input& condition, bool jumps_if_true);
    bool logical_not();

    // variables.cpp
    bool check_local();
    bool load_local();
    bool clear_local();
    bool delete_local();
    bool make_cell();
    bool copy_free_vars();
    bool load_cell();
    bool store_cell();
    Dict* known_namespace(bool is_builtins);
    Dict* known_globals();
    std::optional<Input> load_variable(Dict& dict, Str& name);
    bool load_global();
    bool store_global();

    // numbers.cpp
    bool unary();
    bool binary();
    Id int_of(const Input& input);  // Tagged. Also of a bool.
    Id real_of(const Input& input);
    void expect_exact_in_float(const Input& input);
    void expect_finite(Id real);
    Id int_arithmetic(BinaryOp op, const Input& left, const Input& right);
    Id divide_ints(bool wants_remainder, Id left, Id right, bool is_negative);
    Id float_arithmetic(BinaryOp op, const Input& left, const Input& right);
    Id absolute(const Input& number);
    Id truncated(Id real);
    bool concatenate(const Input& left, const Input& right);
    bool call_operator(Link link, uint64_t detail, Str& name, const Input& left, const Input& right);
    bool call_binary_slot(Operator which, const Input& left, const Input& right);
    bool call_binary_method(Operator which, const Input& left, const Input& right);

    // complex_numbers.cpp
    std::pair<Id, Id> parts_of(const Input& number);
    Id make_complex(Id real, Id imaginary);
    Id complex_arithmetic(BinaryOp op, const Input& left, const Input& right);
    Id complex_magnitude(const Input& number);

    // intrinsics.cpp
    Id match_class(Inputs& operands);
    bool intrinsic();

    // wide_ints.cpp
    struct Wide;
    std::optional<Wide> widen(const Input& input);
    std::optional<Wide> shift_wide(BinaryOp op, const Wide& left, const Input& count);
    std::optional<Wide> combine_wide(BinaryOp op, const Wide& left, const Wide& right);
    Id compare_wide(CompareOp op, const Input& left, const Input& right);
    Id wide_arithmetic(BinaryOp op, const Input& left, const Input& right);

    // comparisons.cpp
    bool compare();
    Id compare_numbers(CompareOp op, const Input& left, const Input& right);
    Id compare_strs(CompareOp op, const Input& left, const Input& right);
    Id character_of(Id text);
    bool is();
    bool contains();
    Id decided(Id verdict);

    // attributes.cpp
    std::optional<Input> read_field(const Input& object, uint32_t offset, bool may_be_empty);
    std::optional<Place> place_in_dict(const Input& object, uint32_t offset, Str& name);
    std::optional<Input> read_class_value(const Owned* place);
    std::optional<Input> read_wrapped(const Owned& place);
    std::optional<Input> read_descriptor(const Input& object, Value descriptor, const Str& name);
    std::optional<Input> plain_attribute(Input& object, Str& name);
    Id bind_method(const Input& function, const Input& self);
    struct Found;
    std::optional<Found> find_attribute(Input& object, Str& name);
    std::optional<Found> find_in_class(Input& type, Str& name);
    bool load_attr();
    bool load_method();
    bool load_super_method();
    bool give_method(const Input& callee, const Input* self, std::initializer_list<Input> others);
    bool call_setter(const Input& object, Str& name, const Input& value);
    bool store_attr();
    void write_field(const Input& object, uint32_t offset, const Input& value);
    void add_field(const Input& object, uint32_t offset, Shape& shape, const Input& value);

    // items.cpp
    Id length_of(const Input& container);
    Id index_in(const Input& container, const Input& key);
    Input item_of(const Input& sequence, Id index, size_t seen_index);
    Id character(Id code_point);
    Id unit_at(const Input& text, Id index);
    // A dict, or an instance of a subclass that keeps this slot.
    bool expect_dict(const Input& container, auto Slots::* slot) {
        return type_of(thread_, container.seen).slots.*slot == thread_.type(Kind::Dict).slots.*slot &&
               expect_shape(container);
    }
    Id lookup_key(const Input& key, size_t first_word = 0);
    Id look_up(const Input& dict, const Input& key);
    bool expect_plain_slice(const Input& key);
    bool get_item();
    bool set_item();
    bool get_slice();
    bool spread(const Input& sequence, std::span<const uint16_t> targets);
    bool unpack();

    // builders.cpp
    Id make_tuple(std::vector<Held> items);
    Id make_immutable(Kind kind, std::vector<Held> members);
    // A built-in object whose members have their default values, but for those given.
    template <class Layout>
    Id make_default(std::initializer_list<std::pair<int32_t, Id>> members = {}) {
        alignas(Layout) int64_t words[sizeof(Layout) / 8]{};
        new (words) Layout;
        return make_from(Layout::builtin, words, members);
    }
    Id make_from(Kind kind, std::span<const int64_t> words, std::initializer_list<std::pair<int32_t, Id>> members);
    bool build_slice();
    bool dict_merge();
    void append(const Input& list, const Input& item);
    bool store_in_dict(const Input& dict, const Input& key, const Input& value);
    bool add_to_set(const Input& set, const Input& item);
    bool build_tuple();
    bool build_list();
    bool build_dict();
    bool build_string();
    bool format();
    bool list_append();
    bool set_add();
    bool dict_add();
    bool make_function();

    // loops.cpp
    struct Advance;
    bool get_iter();
    bool plan_advance(const Input& iterator, Advance& advance);
    bool plan_sequence(const Input& iterator, Advance& advance);
    bool plan_string(const Input& iterator, Advance& advance);
    bool plan_dict(const Input& iterator, Advance& advance);
    bool plan_enumerate(const Input& iterator, Advance& advance);
    bool plan_zip(const Input& iterator, Advance& advance);
    bool advance_by_slot(const Input& iterator);
    bool for_iter();
    bool end_loop();
    bool unpack_pair();

    // calls.cpp
    struct Call {
        Input function;
        Inputs arguments;
        const Tuple* names = nullptr;
        Link link = Link::Store;
        uint64_t detail = 0;
        Shape* new_instance = nullptr;  // It becomes the first argument.
        Inputs used_up{};
    };
    bool call_any();
    bool call_spread();
    bool call_value(Input& callee, Inputs arguments, const Tuple* names, Inputs used_up);
    bool call_special(Str& name, Inputs arguments, Link link = Link::Store, uint64_t detail = 0, Inputs used_up = {});

    Function* special_method(const Input& object, Str& name);
    bool call_python(Call call);
    std::optional<Inputs> bind(const Call& call);
    std::optional<Input> default_for(const Input& function, size_t parameter);
    const Scope& scope_of_callee(Code& code, Link link, uint64_t detail = 0);
    bool should_inline(const Scope& callee) const;
    void start_callee(std::byte* pc);

    // returns.cpp
    bool return_value();
    void pop_frame();
    bool pass_to_unknown_caller(Id frame, Id result);
    void return_to(const Scope& callee);
    bool expect_result(const Input& value);
    bool make_generator();
    bool resume_generator(const Input& generator, Link link, const Input& sent, const Inputs& used_up = {});
    bool offer_to_sink(const Input& value);
    bool yield();

    // builtins.cpp
    Id inline_builtin(std::string_view name, const Inputs& arguments);
    Id inline_math(std::string_view name, const Inputs& arguments);
    bool inline_method(std::string_view name, const Inputs& arguments, const Inputs& all);
    Id test_character(const MethodDef& def, const Input& text);
    Id code_point_of(const Input& text);
    Id extreme(CompareOp beats, const Inputs& arguments);
    Id is_instance_of(const Input& value, const Input& classes);
    Id make_range(const Inputs& arguments);

    // natives.cpp
    bool call_native(Input& callee, const Inputs& arguments, const Inputs& all);
    bool loop_over_range(const Inputs& arguments, const Inputs& all);
    bool call_through_builtin(std::string_view name, const Inputs& arguments, const Inputs& all);
    bool call_bound_native(const Input& callee, const Inputs& arguments, const Inputs& all);
    bool call_definition(NativeFunction& function, const Inputs& arguments, const Inputs& all);
    bool call_builtin_type(Input& type, const Inputs& arguments, const Inputs& all);
    bool expect_plain(std::string_view classes, std::span<const Input> arguments);

    Jit& jit_;
    Thread& thread_;
    Site& start_;
    Unit& unit_;
    const Options& options_;
    Trace trace_;
    Builder lir_;
    State state_;
    Instruction instruction_;
    std::byte* next_ = nullptr;  // Where the trace goes on, if not at the next instruction.
    std::byte* finished_pc_ = nullptr;
    Outcome outcome_;
    bool has_ended_ = false;
    Value seen_outputs_[2];      // Of a LOAD_METHOD. The second is empty for any other instruction.
    bool has_returned_ = false;  // From an inlined call, just now.
    size_t instruction_count_ = 0;
};

}  // namespace pycore::jit
