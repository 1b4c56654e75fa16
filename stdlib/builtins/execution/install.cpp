#include "../families.h"
#include "execution.h"

namespace pycore::builtins {

Result<void> install_execution_types(Thread& thread) {
    TRY(install_type(thread, Kind::Code, code_spec));
    TRY(install_type(thread, Kind::Frame, frame_spec));
    TRY(install_type(thread, Kind::Traceback, traceback_spec));
    TRY(install_type(thread, Kind::Generator, generator_spec));
    TRY(install_type(thread, Kind::Coroutine, coroutine_spec));
    return install_type(thread, Kind::AsyncGenerator, async_generator_spec);
}

}  // namespace pycore::builtins
