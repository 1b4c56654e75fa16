// An observer written in Python: a file that defines any of the on_* functions.
#include "pycore/api.h"
#include "pycore/files.h"
#include "pycore/importing.h"
#include "pycore/interpreter.h"
#include "pycore/opcode.h"
#include "session.h"

namespace pycore::profiler {
namespace {

class PythonObserver : public Session {
public:
    PythonObserver(Thread& thread, const Dict& names, bool includes_lib)
        : index_{includes_lib}, on_call_{names.get_name(thread, "on_call")},
          on_line_{names.get_name(thread, "on_line")}, on_instruction_{names.get_name(thread, "on_instruction")},
          on_return_{names.get_name(thread, "on_return")}, on_exception_{names.get_name(thread, "on_exception")},
          on_finish_{names.get_name(thread, "on_finish")} {}

    bool hears_anything() const { return on_call_ || on_line_ || on_instruction_ || on_return_ || on_exception_; }

    Result<void> on_call(Thread& thread, Frame& frame) override { return tell(thread, on_call_, frame); }
    Result<void> on_line(Thread& thread, Frame& frame) override { return tell(thread, on_line_, frame); }
    Result<void> on_return(Thread& thread, Frame& frame, Value result) override {
        return tell(thread, on_return_, frame, result);
    }
    Result<void> on_exception(Thread& thread, Frame& frame, Exception& exception) override {
        return tell(thread, on_exception_, frame, exception);
    }

    Result<void> on_instruction(Thread& thread, Frame& frame, const Opcode&, const Opcode* form) override {
        const CodeRecord& record = *TRY(index_.record_of(thread, *frame.code));
        if (!on_instruction_ || !record.is_watched)
            return {};
        Ref<Str> name = Str::from(thread, index_.names[record.by_offset[frame.offset()].name]);
        return tell(thread, on_instruction_, frame, name,
                    form ? Owned{Str::from(thread, form->name.view())} : Owned{None});
    }

    Result<std::string> finish(Thread& thread) override {
        if (failure_)
            return thread.restore(std::move(failure_));
        if (on_finish_)
            TRY(call(thread, on_finish_));
        return std::string{};
    }

private:
    // A hook's exception is kept from the program, which might catch it. It ends the observing, and is raised at the
    // end.
    template <class... Details>
    Result<void> tell(Thread& thread, Value hook, Frame& frame, const Details&... details) {
        if (!hook || failure_ || !TRY(index_.record_of(thread, *frame.code))->is_watched)
            return {};
        if (call(thread, hook, FrameObject::of(thread, frame), details...).ok())
            return {};
        if (!thread.exception_is(Exc::Exception))
            return Raised{};
        failure_ = thread.take_exception();
        return {};
    }

    CodeIndex index_;
    Owned on_call_;
    Owned on_line_;
    Owned on_instruction_;
    Owned on_return_;
    Owned on_exception_;
    Owned on_finish_;
    Ref<Exception> failure_;
};

}  // namespace

Result<std::unique_ptr<Session>> start_python_observer(Thread& thread, const ProfileOptions& options) {
    std::string path = files::absolute(options.observer_file);
    std::optional<std::string> source = files::read(path);
    if (!source)
        return raise_os_error(thread, errno, Str::from(thread, path));
    Ref<Dict> names = make<Dict>(thread);
    TRY(names->set_name(thread, "__name__", Str::from(thread, "observer")));
    TRY(names->set_name(thread, "__file__", Str::from(thread, path)));
    TRY(run_script(thread, path, *source, *names));
    auto observer = std::make_unique<PythonObserver>(thread, *names, options.includes_lib);
    if (!observer->hears_anything())
        return thread.raise(plugin_error(thread),
                            "{} defines none of on_call, on_line, on_instruction, on_return and on_exception", path);
    return std::unique_ptr<Session>{std::move(observer)};
}

}  // namespace pycore::profiler
