// Binds a call's arguments to a Python function's parameters, in its new frame.
#include <algorithm>

#include "pycore/dict.h"
#include "pycore/frame_stack.h"
#include "pycore/operations.h"
#include "pycore/semantics.h"
#include "pycore/spelling.h"
#include "vm/eval_loop.h"

namespace pycore {
namespace {

const char* plural(size_t count) { return count == 1 ? "" : "s"; }

class Binder {
public:
    Binder(Thread& thread, Frame& frame)
        : thread_{thread}, function_{*frame.function}, code_{*frame.code}, slots_{frame.registers()},
          positional_{code_.argument_count}, named_{positional_ + code_.keyword_only_count} {}

    Result<void> bind(Value self, Args args) {
        size_t skipped = self ? 1 : 0;
        size_t given = args.count + skipped;
        size_t taken = std::min(given, positional_);
        auto argument = [&](size_t position) { return position < skipped ? self : args[position - skipped]; };
        for (size_t position = 0; position < taken; ++position)
            new (slots_ + position) Owned{argument(position)};

        size_t next_slot = named_;
        if (code_.has(TakesRest)) {
            Ref<Tuple> rest = TRY(Tuple::with_length(thread_, static_cast<Index>(given - taken)));
            for (size_t position = taken; position < given; ++position)
                rest->items()[position - taken] = argument(position);
            slots_[next_slot++] = std::move(rest);
        }
        Dict* extra_keywords = nullptr;
        if (code_.has(TakesKeywords)) {
            slots_[next_slot] = make<Dict>(thread_);
            extra_keywords = &slots_[next_slot].as<Dict>();
        }
        if (given > positional_ && !code_.has(TakesRest) && semantics(thread_).refuse_count)
            return semantics(thread_).refuse_count(thread_, function_, given + args.keyword_count(), true);
        if (args.names)
            TRY(bind_keywords(args, extra_keywords));
        if (given > positional_ && !code_.has(TakesRest))
            return too_many(given);
        if (given < positional_)
            TRY(fill_defaults(given));
        return named_ > positional_ ? fill_keyword_defaults() : Result<void>{};
    }

private:
    Str& name_of(size_t slot) const { return code_.local_names->values()[slot].as<Str>(); }
    size_t default_count() const { return function_.defaults ? function_.defaults->length() : 0; }

    // Gives `end` if no parameter in the range has the name.
    Result<size_t> find(Str& name, size_t start, size_t end) const {
        for (size_t slot = start; slot < end; ++slot) {
            if (&name_of(slot) == &name)
                return slot;
        }
        for (size_t slot = start; slot < end && !name.is_interned(); ++slot) {
            if (TRY(same_or_equal(thread_, name, name_of(slot))))
                return slot;
        }
        return end;
    }

    Result<void> bind_keywords(Args args, Dict* extra_keywords) {
        for (Index position = 0; position < args.names->length(); ++position) {
            Str& name = (*args.names)[position].as<Str>();
            size_t slot = TRY(find(name, code_.positional_only_count, named_));
            if (slot == named_) {
                if (!extra_keywords)
                    return unexpected(name, args);
                TRY(extra_keywords->set(thread_, name, args.keyword_value(position)));
            } else if (slots_[slot]) {
                return fail("got multiple values for argument '{}'", name);
            } else {
                new (slots_ + slot) Owned{args.keyword_value(position)};
            }
        }
        return {};
    }

    Result<void> fill_defaults(size_t given) {
        size_t defaults = default_count();
        bool is_complete = true;
        filled_ = given;
        for (size_t slot = given; slot < positional_; ++slot) {
            if (slots_[slot]) {
                ++filled_;
                continue;
            }
            if (slot + defaults >= positional_)
                new (slots_ + slot) Owned{function_.defaults->values()[slot + defaults - positional_]};
            else
                is_complete = false;
        }
        return is_complete ? Result<void>{} : missing(0, positional_, "positional");
    }

    Result<void> fill_keyword_defaults() {
        bool is_complete = true;
        for (size_t slot = positional_; slot < named_; ++slot) {
            if (!slots_[slot] && function_.keyword_defaults)
                slots_[slot] = function_.keyword_defaults->get_name(name_of(slot));
            is_complete = is_complete && slots_[slot];
        }
        return is_complete ? Result<void>{} : missing(positional_, named_, "keyword-only");
    }

    template <class... Parts>
    Raised fail(const std::string& format, const Parts&... parts) {
        return thread_.raise(Exc::TypeError, "{}() " + format, *function_.qualified_name, parts...);
    }

    [[gnu::cold]] Raised missing(size_t start, size_t end, const char* sort) {
        size_t count = std::count_if(slots_ + start, slots_ + end, [](const Owned& slot) { return !slot; });
        if (auto refuse_count = semantics(thread_).refuse_count)
            return refuse_count(thread_, function_, filled_, false);
        std::string names;
        for (size_t slot = start, listed = 0; slot < end; ++slot) {
            if (slots_[slot])
                continue;
            if (++listed > 1)
                names += listed < count ? ", " : count == 2 ? " and " : ", and ";
            names += "'" + name_of(slot).utf8() + "'";
        }
        return fail("missing {} required {} argument{}: {}", count, sort, plural(count), names);
    }

    [[gnu::cold]] Raised too_many(size_t given) {
        std::string allowed = std::to_string(positional_);
        if (default_count() > 0)
            allowed = "from " + std::to_string(static_cast<Index>(positional_ - default_count())) + " to " + allowed;
        size_t keywords = std::count_if(slots_ + positional_, slots_ + named_, [](Value slot) { return bool{slot}; });
        std::string detail;
        if (keywords > 0)
            detail = std::string{" positional argument"} + plural(given) + " (and " + std::to_string(keywords) +
                     " keyword-only argument" + plural(keywords) + ")";
        return fail("takes {} positional argument{} but {}{} {} given", allowed,
                    default_count() > 0 ? "s" : plural(positional_), given, detail,
                    given == 1 && keywords == 0 ? "was" : "were");
    }

    [[gnu::cold]] Raised unexpected(Str& name, Args args) {
        std::string misplaced;
        for (size_t slot = 0; slot < code_.positional_only_count; ++slot) {
            for (Value keyword : *args.names) {
                if (keyword.as<Str>().equals(name_of(slot)))
                    misplaced += (misplaced.empty() ? "" : ", ") + name_of(slot).utf8();
            }
        }
        if (!misplaced.empty())
            return fail("got some positional-only arguments passed as keyword arguments: '{}'", misplaced);
        Values choices = code_.local_names->values().first(named_).subspan(code_.positional_only_count);
        if (const Str* suggestion = closest_spelling(name, choices))
            return fail("got an unexpected keyword argument '{}'. Did you mean '{}'?", name, *suggestion);
        return fail("got an unexpected keyword argument '{}'", name);
    }

    Thread& thread_;
    Function& function_;
    Code& code_;
    Owned* slots_;
    size_t positional_;
    size_t named_;
    size_t filled_ = 0;  // By the caller, if any are missing.
};

[[gnu::noinline]] Result<Frame*> push_irregular_call(Thread& thread, Function& function, Value self, Args args) {
    Code& code = *function.code;
    if (!code.linked)
        TRY(code.link(thread));
    if (!can_push_frame(thread, code))
        return thread.raise(Exc::RecursionError, "maximum recursion depth exceeded");
    retain(function);
    Frame& frame = push_frame(thread, function, code, 0);
    if (Binder{thread, frame}.bind(self, args).failed()) {
        ++thread.calls_left;
        clear_frame(thread, frame);
        thread.stack_top = reinterpret_cast<std::byte*>(&frame);
        return Raised{};
    }
    if (!code.has(Optimized))
        frame.registers()[code.local_count - 1] = function.globals;
    return &frame;
}

}  // namespace

Result<Frame*> push_call(Thread& thread, Function& function, Value self, Args args) {
    size_t count = args.count + (self ? 1 : 0);
    if (args.names || !is_plain_call(thread, function, count))
        return push_irregular_call(thread, function, self, args);
    retain(function);
    Frame& frame = push_frame(thread, function, *function.code, count);
    Owned* slot = frame.registers();
    if (self)
        new (slot++) Owned{self};
#pragma clang loop unroll(disable)
    for (Value argument : args)
        new (slot++) Owned{argument};
    return &frame;
}

}  // namespace pycore
