#include "shared_library.h"

#define BOOST_DLL_USE_STD_FS
#include <boost/dll/shared_library.hpp>

namespace pycore {

EntryPoint load_entry_point(const std::string& path, const char* symbol, bool binds_now) noexcept {
    namespace dll = boost::dll;
    constexpr auto never_unload = static_cast<dll::load_mode::type>(RTLD_NODELETE);
    dll::load_mode::type binding = binds_now ? dll::load_mode::rtld_now : dll::load_mode::rtld_lazy;
    std::error_code error;
    dll::shared_library library{path, error, binding | dll::load_mode::rtld_local | never_unload};
    if (error) {
        const char* reason = dlerror();
        return {.load_error = reason ? reason : error.message()};
    }
    return {.address = library.has(symbol) ? reinterpret_cast<void*>(&library.get<void()>(symbol)) : nullptr,
            .load_error = ""};
}

}  // namespace pycore
