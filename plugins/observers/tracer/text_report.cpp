#include <algorithm>

#include "inspection.h"
#include "pycore/files.h"
#include "report.h"

namespace pycore::tracer {
namespace {

constexpr size_t deepest_indent = 20;
constexpr size_t name_width = 24;
constexpr size_t operands_width = 30;

std::string padded(std::string text, size_t width) {
    text.resize(std::max(text.size() + 1, width), ' ');
    return text;
}

std::string joined(Thread& thread, const Entries& entries) {
    std::string text;
    for (const Entry& entry : entries)
        text += (text.empty() ? "" : ", ") + entry.label + "=" + summarize(thread, entry.value);
    return text;
}

class TextReport final : public Report {
public:
    explicit TextReport(std::FILE* output) : output_{output} {}

    void note(size_t depth, const std::string& text) override {
        write(depth, "* " + text);
        shown_locals_.clear();
        shown_line_ = -1;
    }

    void start_line() override { shown_line_ = -1; }

    Result<void> step(Thread& thread, const FrameChain& frames, std::string_view form) override {
        Frame& frame = *frames.front();
        const Instruction& next = TRY(listings_.of(thread, *frame.code))->at(frame.offset());
        std::string locals = joined(thread, is_module_level(frame) ? module_names(frame) : locals_of(frame));
        if (std::exchange(shown_locals_, locals) != locals)
            write(frames.size(), "        locals: " + locals);
        if (next.line > 0 && std::exchange(shown_line_, next.line) != next.line)
            write_source(thread, frames, next.line);

        std::string offset = std::to_string(next.offset);
        std::string name = form.empty() ? next.name : next.name + "/" + std::string{form};
        write(frames.size(), std::string(6 - std::min<size_t>(offset.size(), 6), ' ') + offset + "  " +
                                 padded(name, name_width) + padded(next.operands, operands_width) + "[" +
                                 joined(thread, temporaries_of(frame, next)) + "]");
        return {};
    }

private:
    static Entries module_names(Frame& frame) {
        Entries names = globals_of(frame);
        std::ranges::move(locals_of(frame), std::back_inserter(names));
        return names;
    }

    void write_source(Thread& thread, const FrameChain& frames, int line) {
        const Code& code = *frames.front()->code;
        const std::vector<std::string>& source = listings_.source_of(thread, code);
        std::string text{files::base_name(code.filename->utf8())};
        text += ":" + std::to_string(line);
        if (line <= std::ssize(source))
            text.append(": ").append(files::strip(source[line - 1]));
        write(frames.size(), text);
    }

    void write(size_t depth, const std::string& text) {
        std::string line = std::string(2 * (std::clamp<size_t>(depth, 1, deepest_indent) - 1), ' ') + text + "\n";
        std::fwrite(line.data(), 1, line.size(), output_);
        std::fflush(output_);
    }

    std::FILE* output_;
    Listings listings_;
    std::string shown_locals_;
    int shown_line_ = -1;
};

}  // namespace

std::unique_ptr<Report> make_text_report(std::FILE* output) { return std::make_unique<TextReport>(output); }

}  // namespace pycore::tracer
