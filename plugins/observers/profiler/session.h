// The two ways to watch a run: counting it, or passing it to a Python file.
#pragma once

#include <unordered_map>

#include "pycore/observer.h"
#include "pycore/profiler.h"

namespace pycore::profiler {

// What is known of one code object that has run, and what has been counted in it.
struct CodeRecord {
    struct Instruction {
        uint16_t name = 0;  // Its position in CodeIndex::names.
        uint16_t size = 0;
    };

    Ref<Code> code;
    bool is_watched = false;
    std::vector<Instruction> by_offset;  // Empty unless it is watched.
    uint64_t calls = 0;
    uint64_t instructions = 0;
};

class CodeIndex {
public:
    explicit CodeIndex(bool includes_lib) : includes_lib_{includes_lib} {}

    Result<CodeRecord*> record_of(Thread& thread, Code& code) {
        return latest_ && latest_->code.get() == &code ? latest_ : find_or_add(thread, code);
    }

    std::unordered_map<const Code*, CodeRecord> records;
    std::vector<std::string> names;  // Of stored instructions, which need not be the opcodes that they run as.

private:
    Result<CodeRecord*> find_or_add(Thread& thread, Code& code);
    uint16_t number_for(std::string_view name);

    bool includes_lib_;
    CodeRecord* latest_ = nullptr;
};

class Session : public Observer {
public:
    virtual Result<std::string> finish(Thread& thread) = 0;
};

std::unique_ptr<Session> start_counting(const ProfileOptions& options);
Result<std::unique_ptr<Session>> start_python_observer(Thread& thread, const ProfileOptions& options);

}  // namespace pycore::profiler
