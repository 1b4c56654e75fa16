// The observer behind `pycore trace`: chooses which events are shown, and stops at the step limit.
#include <unistd.h>

#include <unordered_set>

#include "inspection.h"
#include "pycore/exception.h"
#include "pycore/files.h"
#include "pycore/observer.h"
#include "pycore/opcode.h"
#include "pycore/plugin.h"
#include "pycore/trace.h"
#include "report.h"

namespace pycore::tracer {
namespace {

class Session final : public Observer {
public:
    void start(Thread& thread, const TraceOptions& options) {
        options_ = options;
        process_ = getpid();
        report_ = options.as_page ? make_page_report(options.output) : make_text_report(options.output);
        add_observer(thread, *this);
        note_loads(thread);
    }

    void finish(Thread& thread) {
        if (!report_)
            return;
        note_loads(thread);
        remove_observer(thread, *this);
        // A child that the program forked has no trace of its own.
        if (getpid() == process_) {
            report_->finish(thread);
            std::fflush(options_.output);
        }
        report_.reset();
    }

    Result<void> on_call(Thread& thread, Frame& frame) override {
        note_loads(thread);
        if (std::exchange(announced_, nullptr) == &frame)
            return {};
        if (is_shown(thread, frame))
            note(frame, (frame.in_generator ? "resume " : "call ") + frame.code->qualified_name->utf8());
        else if (options_.shows_startup && frame.code->name->equals("<module>") &&
                 files::is_file(frame.code->filename->utf8()))
            note(frame, "module " + module_name(thread, frame) + " runs from " + frame.code->filename->utf8());
        return {};
    }

    Result<void> on_line(Thread& thread, Frame& frame) override {
        if (is_shown(thread, frame))
            report_->start_line();
        return {};
    }

    Result<void> on_instruction(Thread& thread, Frame& frame, const Opcode&, const Opcode* form) override {
        if (!is_shown(thread, frame))
            return {};
        unwinding_ = nullptr;
        if (getpid() != process_) {
            finish(thread);
        } else if (steps_++ == options_.step_limit && options_.step_limit != 0) {
            report_->note(0, "stopped tracing at " + std::to_string(options_.step_limit) +
                                 " steps; --steps changes the limit");
            finish(thread);
        } else if (show_step(thread, frame, form).failed()) {
            // The program must not see the tracer's own trouble.
            report_->note(0, "stopped tracing on " + summarize(thread, thread.take_exception()));
            finish(thread);
        }
        return {};
    }

    Result<void> on_return(Thread& thread, Frame& frame, Value result) override {
        if (!is_shown(thread, frame))
            return {};
        std::string name = frame.code->qualified_name->utf8();
        if (std::exchange(unwinding_, nullptr) == &frame)
            note(frame, name + " ends with the exception");
        else
            note(frame, name + " gives " + summarize(thread, result));
        return {};
    }

    Result<void> on_exception(Thread& thread, Frame& frame, Exception& exception) override {
        if (is_shown(thread, frame)) {
            unwinding_ = &frame;
            note(frame, "exception " + summarize(thread, exception) + " in " + frame.code->qualified_name->utf8());
        }
        return {};
    }

private:
    static std::string module_name(Thread& thread, Frame& frame) {
        Value name = frame.globals().get_name(thread.name<"__name__">());
        return name.is<Str>() ? name.as<Str>().utf8() : "?";
    }

    Result<void> show_step(Thread& thread, Frame& frame, const Opcode* form) {
        note_loads(thread);
        // Cells are set up before observers hear of the call, which is when the frame gets its object.
        if (!frame.object && frame.offset() == 0) {
            announced_ = &frame;
            note(frame, "call " + frame.code->qualified_name->utf8());
        }
        return report_->step(thread, shown_frames(frame), form ? form->name.view() : "");
    }

    bool is_shown(const Frame& frame) const { return options_.includes_lib || program_.contains(frame.code); }

    // The program is the first code to run in __main__, with all the code within it.
    bool is_shown(Thread& thread, Frame& frame) {
        if (!main_code_ && is_module_level(frame)) {
            Value main = loaded_modules(thread).get_name(thread.name<"__main__">());
            if (main.is<Module>() && main.as<Module>().dict == frame.globals())
                adopt_program(thread, *frame.code);
        }
        return report_ && main_code_ && is_shown(frame);
    }

    void adopt_program(Thread& thread, Code& main) {
        main_code_ = main;
        for (std::vector<Code*> pending{&main}; !pending.empty();) {
            Code& code = *pending.back();
            pending.pop_back();
            program_.insert(&code);
            // The error comes up again if the program calls it.
            if (code.unpack(thread).failed()) {
                thread.take_exception();
                continue;
            }
            for (Value constant : *code.constants) {
                if (constant.is<Code>())
                    pending.push_back(&constant.as<Code>());
            }
        }
    }

    FrameChain shown_frames(Frame& innermost) const {
        FrameChain frames;
        for (Frame* frame = &innermost; frame; frame = frame->caller) {
            if (is_shown(*frame))
                frames.push_back(frame);
        }
        return frames;
    }

    void note(Frame& frame, const std::string& text) {
        if (report_)
            report_->note(shown_frames(frame).size(), text);
    }

    void note_loads(Thread& thread) {
        const std::vector<LoadEvent>& events = load_events(thread);
        for (; report_ && options_.shows_startup && loads_noted_ < events.size(); ++loads_noted_) {
            const LoadEvent& event = events[loads_noted_];
            report_->note(0, event.kind + (" " + event.name) +
                                 (event.path.empty() ? " is initialised" : " is installed from " + event.path));
        }
    }

    TraceOptions options_;
    pid_t process_ = 0;
    std::unique_ptr<Report> report_;  // Null once tracing has stopped.
    Ref<Code> main_code_;
    std::unordered_set<const Code*> program_;
    const Frame* unwinding_ = nullptr;  // It has seen an exception, and run no instruction since.
    const Frame* announced_ = nullptr;  // Its call has been noted ahead of on_call().
    size_t steps_ = 0;
    size_t loads_noted_ = 0;
};

constexpr TraceProvider provider{
    .start = [](Thread& thread, const TraceOptions& options) { thread.state<Session>().start(thread, options); },
    .finish = [](Thread& thread) { thread.state<Session>().finish(thread); },
};

Result<void> install(Registry& registry) {
    registry.offer(TraceProvider::interface, &provider);
    return {};
}

}  // namespace

PYCORE_PLUGIN(.name = "tracer", .summary = "Shows each instruction as it runs, for `pycore trace`.", .install = install)

}  // namespace pycore::tracer
