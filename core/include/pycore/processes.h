// For modules that start processes or name their owners.
#pragma once

#include <sys/types.h>

#include "pycore/codecs.h"
#include "pycore/convert.h"

namespace pycore {

// What os.register_at_fork() was given.
struct ForkHooks {
    std::vector<Owned> before;
    std::vector<Owned> in_parent;
    std::vector<Owned> in_child;
};
ForkHooks& fork_hooks(Thread& thread);
// fork(), for a child that goes on running Python code. Runs the hooks.
Result<pid_t> fork_interpreter(Thread& thread);

// A parameter that takes a str, bytes or os.PathLike, as the system takes it.
struct SystemString : std::string {
    static Result<SystemString> from_argument(Thread& thread, Value text, Parameter) {
        return SystemString{TRY(to_system_path(thread, text))};
    }
};

// An argv or an environment.
class StringArray {
public:
    Result<void> add_all(Thread& thread, Value iterable);
    void add(std::string text) { strings_.push_back(std::move(text)); }
    const std::vector<std::string>& strings() const { return strings_; }
    char** pointers();  // Ends with null.

private:
    std::vector<std::string> strings_;
    std::vector<char*> pointers_;
};

// User and group ids are unsigned, except that the largest is written as -1.
Result<id_t> to_id(Thread& thread, Value value, const char* kind);
constexpr int64_t signed_id(id_t id) { return id == static_cast<id_t>(-1) ? -1 : int64_t{id}; }

template <FixedString Kind>
struct IdParameter {
    static Result<IdParameter> from_argument(Thread& thread, Value value, Parameter) {
        return IdParameter{TRY(to_id(thread, value, Kind.text))};
    }
    operator id_t() const { return id; }

    id_t id = 0;
};
using UserId = IdParameter<"uid">;
using GroupId = IdParameter<"gid">;

}  // namespace pycore
