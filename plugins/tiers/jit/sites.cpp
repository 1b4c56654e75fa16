#include "sites.h"

#include <algorithm>

#include "pycore/continuations.h"

namespace pycore::jit {
namespace {

// The continuation is there only to keep the operand alive, as the interpreter's register does.
Result<Owned> resume_unary(Thread&, Continuation&, Owned result) { return result; }

}  // namespace

Fact Fact::of(Value value) {
    if (value.is_object())
        return exactly(value.object().exact_kind);
    return {value.is_small_int()     ? Tag::Int
            : value.is_small_float() ? Tag::Float
            : value.is_bool()        ? Tag::Bool
            : value.is_none()        ? Tag::None
            : value.is_empty()       ? Tag::Empty
                                     : Tag::Immediate};
}

bool Fact::implies(Fact other) const {
    bool has_tag = other.tag == Tag::Unknown || other.tag == tag || (other.tag == Tag::Immediate && !may_be_object());
    return has_tag && (other.exact_kind == Kind::Count || other.exact_kind == exact_kind) &&
           (other.shape == 0 || other.shape == shape);
}

decltype(Continuation::resume) Scope::resume_function() const {
    constexpr decltype(Continuation::resume) functions[] = {resume_construction, resume_unary,      resume_binary,
                                                            resume_in_place,     resume_reflected,  resume_compare,
                                                            resume_length,       resume_membership, resume_truth};
    return functions[static_cast<size_t>(link) - static_cast<size_t>(Link::Construct)];
}

OnReturn Scope::on_return() const {
    using enum OnReturn;
    constexpr OnReturn without_continuation[] = {Store, Store, Discard, NextItem, EndIteration, EndSend};
    return link == Link::Truth  ? Branch
           : has_continuation() ? Continue
                                : without_continuation[static_cast<size_t>(link)];
}

int32_t Scope::offset_of(size_t index) const {
    constexpr auto below = static_cast<int32_t>(sizeof(Continuation));
    constexpr int32_t extras[] = {offsetof(Frame, function), int32_t{offsetof(Continuation, first)} - below,
                                  int32_t{offsetof(Continuation, second)} - below};
    size_t own = index - base;
    return own < ExtraCount ? extras[own] : static_cast<int32_t>(sizeof(Frame) + (own - ExtraCount) * sizeof(Owned));
}

const char* name_of(Reason reason) {
#define PYCORE_TEXT(name, text) text,
    constexpr const char* names[] = {PYCORE_REASONS(PYCORE_TEXT)};
#undef PYCORE_TEXT
    return names[static_cast<size_t>(reason)];
}

const Scope* Unit::scope_for(const Scope& wanted) {
    auto found = std::ranges::find_if(scopes, [&](const Scope& scope) {
        return scope.caller == wanted.caller && scope.call_pc == wanted.call_pc && scope.code == wanted.code &&
               scope.link == wanted.link && scope.detail == wanted.detail;
    });
    return found != scopes.end() ? &*found : &scopes.emplace_back(wanted);
}

uint16_t Unit::number_of(Shape& shape) {
    size_t number = std::ranges::find(shapes, &shape) - shapes.begin();
    if (number == shapes.size())
        shapes.push_back(&shape);
    return static_cast<uint16_t>(number);
}

}  // namespace pycore::jit
