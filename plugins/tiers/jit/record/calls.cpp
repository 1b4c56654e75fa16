// Calls of Python functions. The trace goes on into the callee, whose frame is pushed only if something needs it.
#include <algorithm>

#include "pycore/native.h"
#include "pycore/semantics.h"
#include "recorder.h"

namespace pycore::jit {
namespace {

constexpr size_t most_callee_registers = 250;  // Times max_depth, they must fit past the frame stack's limit.
constexpr size_t most_arguments = 24;
constexpr size_t most_virtual_fields = 24;

}  // namespace

bool Recorder::call_any() {
    if (instruction_.list_length() == 0 || instruction_.list_length() > most_arguments)
        return false;
    Inputs all = listed_inputs();
    Value names = instruction_.has(OperandKind::Constant) ? instruction_.constant() : Value{};
    if (names && !names.is<Tuple>())
        return false;
    const Tuple* keywords = names ? &names.as<Tuple>() : nullptr;
    size_t first = all[0].seen ? 0 : 1;
    if (all.size() <= first + (keywords ? keywords->length() : 0))
        return false;
    Inputs used_up{all.begin(), all.begin() + static_cast<ptrdiff_t>(first)};
    if (first == 1)
        expect_tag(all[0]);
    return call_value(all[first], {all.begin() + static_cast<ptrdiff_t>(first) + 1, all.end()}, keywords,
                      std::move(used_up));
}

// With a tuple of a fixed length, and no keywords.
bool Recorder::call_spread() {
    Inputs all = instruction_.list_length() <= 3 ? listed_inputs() : Inputs{};
    if (all.size() < 2 || !all[1].seen.is_exact<Tuple>() || all[1].seen.as<Tuple>().values().size() > most_arguments ||
        (all.size() == 3 && (!all[2].seen.is_exact<Dict>() || all[2].seen.as<Dict>().length() != 0)))
        return false;
    Index count = all[1].seen.as<Tuple>().length();
    guard(Equal, length_of(all[1]), count, Reason::Range);
    if (all.size() == 3)
        guard(Equal, length_of(all[2]), 0, Reason::Range);
    Inputs arguments;
    for (Index position = 0; position < count; ++position)
        arguments.push_back(item_of(all[1], lir_.constant(position), position));
    return !all[0].seen.is<NativeFunction>() && !(all[0].seen.is<Type>() && !all[0].seen.as<Type>().has(IsClass)) &&
           call_value(all[0], std::move(arguments), nullptr, {all.begin() + 1, all.end()});
}

bool Recorder::call_value(Input& callee, Inputs arguments, const Tuple* keywords, Inputs used_up) {
    Inputs all = used_up;
    all.push_back(callee);
    all.insert(all.end(), arguments.begin(), arguments.end());
    Call call{.function = callee, .arguments = arguments, .names = keywords, .used_up = std::move(used_up)};
    if (callee.seen.is_exact<Function>())
        return call_python(std::move(call));
    if (callee.seen.is<NativeFunction>())
        return !keywords && call_native(callee, arguments, all);
    call.used_up.push_back(callee);
    if (auto* method = callee.seen.as_if<BoundMethod>()) {
        if (!callee.seen.is_exact<BoundMethod>() || !method->function.is_exact<Function>())
            return false;
        call.function = member_of(callee, 0);
        call.arguments.insert(call.arguments.begin(), member_of(callee, 1));
        return call_python(std::move(call));
    }
    if (auto* type = callee.seen.as_if<Type>()) {
        Function* initializer = plain_initializer(thread_, *type);
        if (!initializer)
            return !keywords && !type->has(IsClass) && call_builtin_type(callee, arguments, all);
        if (type->slots.finalize || type->instance_shape->field_count > most_virtual_fields || !expect_same(callee))
            return false;
        version_of(thread_, *type);
        version_of(thread_, *type->instance_shape);
        call.function = known(*initializer);
        call.link = Link::Construct;
        call.new_instance = type->instance_shape;
        return call_python(std::move(call));
    }
    Function* method = special_method(callee, thread_.name<"__call__">());
    if (!method)
        return false;
    call.function = known(*method);
    call.arguments.insert(call.arguments.begin(), callee);
    call.used_up.pop_back();
    return call_python(std::move(call));
}

// The Python function that an object's class has under this name, with a guard on the shape. Null if it has none.
Function* Recorder::special_method(const Input& object, Str& name) {
    const Type& type = type_of(thread_, object.seen);
    Function* method = type.has(IsClass) ? type.lookup(thread_, name).as_if<Function>() : nullptr;
    // The shape says which attributes the instance has of its own.
    if (method && type.has(HasOwnModel) &&
        (object.seen.object().shape->storage != AttributeStorage::Inline ||
         semantics(thread_).intercepts(thread_, object.seen, name)))
        return nullptr;
    return method && !object.seen.is<Type>() && expect_shape(object) ? method : nullptr;
}

// The first argument is self.
bool Recorder::call_special(Str& name, Inputs arguments, Link link, uint64_t detail, Inputs used_up) {
    Function* method = special_method(arguments[0], name);
    return method &&
           call_python({known(*method), std::move(arguments), nullptr, link, detail, nullptr, std::move(used_up)});
}

std::optional<Input> Recorder::default_for(const Input& function, size_t parameter) {
    const auto& seen = function.seen.as<Function>();
    size_t from_end = seen.code->argument_count - parameter;
    if (parameter >= seen.code->argument_count || !seen.defaults || from_end > seen.defaults->values().size())
        return {};
    size_t position = seen.defaults->length() - from_end;
    if (lir_.is_constant(function.id))
        return known(seen.defaults->values()[position]);
    Input defaults{lir_.load(member(function.id, &Function::defaults)), seen.defaults};
    guard(NotEqual, defaults.id, 0, Reason::Callee);
    guard(Equal, lir_.load(member(defaults.id, &Tuple::size, Region::Fixed)), seen.defaults->length(), Reason::Callee);
    state_.learn(defaults.id, {Tag::Object});
    return item_of(defaults, lir_.constant(static_cast<int64_t>(position)), position);
}

// The named parameters in order, and then what goes to *args. Nothing if the call does not simply fit.
std::optional<Inputs> Recorder::bind(const Call& call) {
    const Code& code = *call.function.seen.as<Function>().code;
    size_t named = code.argument_count + code.keyword_only_count;
    Values keywords = call.names ? call.names->values() : Values{};
    size_t positional = call.arguments.size() - keywords.size();
    if (positional > code.argument_count && !code.has(TakesRest))
        return {};
    Inputs bound(named);
    for (size_t position = 0; position < positional; ++position) {
        if (position < code.argument_count)
            bound[position] = call.arguments[position];
        else
            bound.push_back(call.arguments[position]);
    }
    Values parameters = code.local_names->values().first(named);
    for (size_t keyword = 0; keyword < keywords.size(); ++keyword) {
        size_t slot = std::ranges::find(parameters, keywords[keyword]) - parameters.begin();
        if (slot == named || slot < code.positional_only_count || bound[slot].id)
            return {};
        bound[slot] = call.arguments[positional + keyword];
    }
    for (size_t slot = 0; slot < named; ++slot) {
        std::optional<Input> value = bound[slot].id ? bound[slot] : default_for(call.function, slot);
        if (!value)
            return {};
        bound[slot] = *value;
    }
    return bound;
}

const Scope& Recorder::scope_of_callee(Code& code, Link link, uint64_t detail) {
    const Scope& caller = state_.scope();
    return *unit_.scope_for(
        {.caller = &caller,
         .code = &code,
         .bytecode = jit_.bytecode_for(thread_, unit_, code),
         .call_pc = instruction_.pc(),
         .return_pc = instruction_.next(),
         .return_register = instruction_.has(OperandKind::Result) ? instruction_.result() : uint16_t{0},
         .detail = detail,
         .base = caller.end(),
         .depth = static_cast<uint8_t>(caller.depth + 1),
         .link = link});
}

// Each inlined call has its own copy of the callee's paths, so a unit that has many takes only the smallest.
bool Recorder::should_inline(const Scope& callee) const {
    size_t occurrences = 0;
    for (const Scope* each = callee.caller; each; each = each->caller)
        occurrences += each->code == callee.code;
    size_t longest = unit_.traces.size() > 120 || lir_.size() > 1200  ? 16
                     : occurrences > 0 || callee.bytecode->has_loop() ? 48
                                                                      : 120;
    bool is_allowed = callee.is_generator() ? options_.inlines_generators : options_.inlines_calls;
    return is_allowed && callee.depth + 1U < max_depth && occurrences < 2 && callee.bytecode->length() <= longest;
}

void Recorder::start_callee(std::byte* pc) {
    next_ = pc;
    finished_pc_ = nullptr;
    if (should_inline(state_.scope()))
        return;
    finish_instruction();
    state_.settle();
    dispatch(lir_.address(pc));
}

bool Recorder::call_python(Call call) {
    auto& function = call.function.seen.as<Function>();
    Code& code = *function.code;
    if (!code.entry || !code.has(Optimized) || code.register_count > most_callee_registers ||
        thread_.calls_left <= static_cast<int>(max_depth) || thread_.stack_top > thread_.stack_limit)
        return false;
    call.function.id = state_.resolve(call.function.id);
    if (!lir_.is_constant(call.function.id)) {
        Id id = call.function.id = expect_kind(call.function);
        guard(Equal, lir_.load(member(id, &Function::code)), bits(code), Reason::Callee);
    } else if (!expect_same(call.function)) {
        return false;
    }
    // It stands for the instance until the checks are over.
    if (call.new_instance)
        call.arguments.insert(call.arguments.begin(), known(None));
    std::optional<Inputs> bound = bind(call);
    if (!bound || (call.new_instance && code.argument_count == 0))
        return false;
    if (!state_.position.has_room) {
        guard(Greater, lir_.load(state_.in_thread(&Thread::calls_left)), static_cast<int>(max_depth), Reason::Frame);
        guard(AboveEqual, lir_.load(state_.in_thread(&Thread::stack_limit)),
              lir_.load(state_.in_thread(&Thread::stack_top)), Reason::Frame);
        state_.position.has_room = true;
    }

    const Scope& callee = scope_of_callee(code, call.link, call.detail);
    std::vector<Held> values;
    for (const Input& each : *bound)
        values.push_back(take(each));
    if (Shape* shape = call.new_instance)
        values[0] = {state_.add_virtual(
            {.kind = VirtualKind::Instance, .shape = shape, .fields{shape->field_count, Held{bits({})}}})};
    Held operands[2]{};
    for (size_t position = 0;
         callee.has_continuation() && position < std::min<size_t>(call.new_instance ? 1 : 2, call.arguments.size());
         ++position)
        operands[position] = {call.new_instance ? values[0].value : state_.resolve(call.arguments[position].id)};
    // The item is released before the container.
    if (call.link == Link::Membership)
        std::swap(operands[0], operands[1]);
    Held held_function = take(call.function);
    for (const Input& each : call.used_up)
        consume(each);

    if (call.link == Link::NextItem && instruction_.has(OperandKind::Out))
        state_.set(instruction_.out(), {bits({})});

    state_.enter(callee, held_function, operands[0], operands[1]);
    size_t named = code.argument_count + code.keyword_only_count;
    for (size_t slot = 0; slot < named; ++slot)
        state_.set(slot, values[slot]);
    if (code.has(TakesRest))
        state_.set(named, {make_tuple({values.begin() + static_cast<ptrdiff_t>(named), values.end()})});
    if (code.has(TakesKeywords))
        state_.set(named + code.has(TakesRest), {make_default<Dict>(), true});
    start_callee(code.entry);
    return true;
}

}  // namespace pycore::jit
