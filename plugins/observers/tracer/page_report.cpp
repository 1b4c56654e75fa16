// Records the state at each step, and writes it as JSON into page.html, which describes the format.
#include <algorithm>
#include <map>

#include "inspection.h"
#include "page_template.h"
#include "report.h"

namespace pycore::tracer {
namespace {

constexpr size_t most_frames = 12;
constexpr size_t most_objects = 60;
constexpr size_t most_entries = 12;

// `<` is escaped too, so that no text can end the script element that holds it.
std::string quoted(std::string_view text) {
    std::string json = "\"";
    for (unsigned char byte : text) {
        char escape[8];
        std::snprintf(escape, sizeof escape, "\\u%04x", byte);
        if (byte < ' ' || byte == '"' || byte == '\\' || byte == '<')
            json += escape;
        else
            json += static_cast<char>(byte);
    }
    return json + '"';
}

template <class Items, class ToJson>
std::string array_of(const Items& items, ToJson to_json) {
    std::string json;
    for (const auto& item : items)
        json.append(json.empty() ? "" : ",").append(to_json(item));
    return "[" + json + "]";
}

std::string array(const std::vector<std::string>& items) { return array_of(items, std::identity{}); }

class PageReport final : public Report {
public:
    explicit PageReport(std::FILE* output) : output_{output} {}

    void note(size_t, const std::string& text) override { notes_.push_back(quoted(text)); }

    Result<void> step(Thread& thread, const FrameChain& frames, std::string_view form) override {
        reached_.clear();
        std::vector<std::string> scopes;
        std::span<Frame* const> shown = std::span{frames}.first(std::min(frames.size(), most_frames));
        // Outermost first, so that objects keep their places on the page as calls come and go.
        std::string globals = shared(entries(thread, globals_of(*shown.front())));
        for (auto frame = shown.rbegin(); frame != shown.rend(); ++frame)
            scopes.push_back(shared(TRY(describe_frame(thread, **frame))));
        std::string builtins = shared(array_of(builtins_used_by(*shown.front()), [&](const Entry& entry) {
            return array({quoted(entry.label), quoted(summarize(thread, entry.value, 0))});
        }));
        std::vector<std::string> objects;
        while (objects.size() < reached_.size())
            objects.push_back(shared(describe_object(thread, reached_[objects.size()])));
        steps_.push_back(
            array({array(std::exchange(notes_, {})), quoted(form), array(scopes),
                   std::to_string(frames.size() - shown.size()), globals, builtins, shared(array(objects))}));
        return {};
    }

    void finish(Thread& thread) override {
        std::map<std::string, std::string> sources;
        std::string codes = array_of(listings_.all(), [&](const Listing* listing) {
            std::string file = quoted(listing->code->filename->utf8());
            if (!sources.contains(file))
                sources[file] = array_of(listings_.source_of(thread, *listing->code), quoted);
            return array({quoted(listing->code->qualified_name->utf8()), file,
                          array_of(listing->instructions, describe_instruction)});
        });
        std::string files = array_of(sources, [](const auto& source) { return array({source.first, source.second}); });
        std::string page{page_template};
        std::string_view placeholder = "\"TRACE\"";
        page.replace(page.find(placeholder), placeholder.size(),
                     array({files, codes, array(pool_), array(steps_), array(notes_)}));
        std::fwrite(page.data(), 1, page.size(), output_);
    }

private:
    static std::string describe_instruction(const Instruction& instruction) {
        return array({std::to_string(instruction.offset), std::to_string(instruction.line), quoted(instruction.name),
                      quoted(instruction.operands)});
    }

    // Most of the state is the same from one step to the next, so each distinct part is written once.
    std::string shared(const std::string& json) {
        auto [entry, is_new] = pool_positions_.try_emplace(json, pool_.size());
        if (is_new)
            pool_.push_back(json);
        return std::to_string(entry->second);
    }

    std::string identity_of(Value object) {
        return std::to_string(identities_.try_emplace(object.bits(), identities_.size() + 1).first->second);
    }

    std::string reference_to(Thread& thread, Value value) {
        if (!value.is_object())
            return array({quoted(summarize(thread, value))});
        if (std::ranges::find(reached_, value) == reached_.end()) {
            if (reached_.size() == most_objects)
                return quoted(summarize(thread, value, 0));
            reached_.push_back(value);
        }
        return identity_of(value);
    }

    std::string entries(Thread& thread, const Entries& all) {
        return array_of(
            all, [&](const Entry& entry) { return array({quoted(entry.label), reference_to(thread, entry.value)}); });
    }

    Result<std::string> describe_frame(Thread& thread, Frame& frame) {
        const Listing& listing = *TRY(listings_.of(thread, *frame.code));
        const Instruction& next = listing.at(frame.offset());
        return array({std::to_string(listing.number), std::to_string(&next - listing.instructions.data()),
                      entries(thread, locals_of(frame)), entries(thread, temporaries_of(frame, next))});
    }

    std::string describe_object(Thread& thread, Value object) {
        Contents contents = contents_of(thread, object, most_entries);
        return array({identity_of(object), quoted(kind_of(thread, object)), quoted(caption_of(thread, object)),
                      std::to_string(object.object().refcount), entries(thread, contents.entries),
                      std::to_string(contents.omitted)});
    }

    std::FILE* output_;
    Listings listings_;
    std::vector<std::string> steps_;
    std::vector<std::string> notes_;  // Since the last step.
    std::vector<std::string> pool_;
    std::unordered_map<std::string, size_t> pool_positions_;
    std::unordered_map<uint64_t, size_t> identities_;
    std::vector<Value> reached_;  // The objects of the step that is being recorded.
};

}  // namespace

std::unique_ptr<Report> make_page_report(std::FILE* output) { return std::make_unique<PageReport>(output); }

}  // namespace pycore::tracer
