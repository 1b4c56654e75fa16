#include <algorithm>

#include "pycore/interpreter.h"
#include "pycore/opcode_set.h"
#include "session.h"

namespace pycore::profiler {
namespace {

bool is_lib_code(Thread& thread, const Code& code) {
    std::string path = code.filename->utf8();
    const Folders& folders = thread.interpreter.folders;
    auto lies_in = [&](const std::string& folder) { return !folder.empty() && path.starts_with(folder + "/"); };
    return path.starts_with("<frozen ") ||
           ((lies_in(folders.lib) || lies_in(folders.overlay)) && path.find("/site-packages/") == path.npos);
}

// Finished ones are kept, since a daemon thread may still be inside one.
struct Sessions : std::vector<std::unique_ptr<Session>> {};

Result<void> start(Thread& thread, const ProfileOptions& options) {
    std::unique_ptr<Session> session =
        options.observer_file.empty() ? start_counting(options) : TRY(start_python_observer(thread, options));
    add_observer(thread, *thread.state<Sessions>().emplace_back(std::move(session)));
    return {};
}

Result<std::string> finish(Thread& thread) {
    Session& session = *thread.state<Sessions>().back();
    remove_observer(thread, session);
    return session.finish(thread);
}

constexpr Profiler profiler{start, finish};

Result<void> install(Registry& registry) {
    registry.offer(Profiler::interface, &profiler);
    return {};
}

}  // namespace

uint16_t CodeIndex::number_for(std::string_view name) {
    auto number = static_cast<uint16_t>(std::ranges::find(names, name) - names.begin());
    if (number == names.size())
        names.emplace_back(name);
    return number;
}

Result<CodeRecord*> CodeIndex::find_or_add(Thread& thread, Code& code) {
    if (auto known = records.find(&code); known != records.end())
        return latest_ = &known->second;
    CodeRecord record{.code = code, .is_watched = includes_lib_ || !is_lib_code(thread, code)};
    if (record.is_watched) {
        std::vector<ListedInstruction> listing = TRY(list_instructions(thread, code));
        record.by_offset.resize(code.instructions->size);
        for (size_t at = 0; at < listing.size(); ++at) {
            size_t end = at + 1 < listing.size() ? listing[at + 1].offset : record.by_offset.size();
            record.by_offset[listing[at].offset] = {number_for(listing[at].name),
                                                    static_cast<uint16_t>(end - listing[at].offset)};
        }
    }
    return latest_ = &records.emplace(&code, std::move(record)).first->second;
}

PYCORE_PLUGIN(.name = "profiler", .summary = "Counts what a program executes, for `pycore profile`.",
              .install = install)

}  // namespace pycore::profiler
