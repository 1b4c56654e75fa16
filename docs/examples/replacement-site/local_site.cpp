// A replacement for `site`: programs see the packages in ./vendor, and no site-packages.
#include <pycore/api.h>
#include <pycore/files.h>

using namespace pycore;

static Result<void> initialize(Thread& thread, Module& module) {
    Ref<Str> folder = Str::from(thread, files::absolute("vendor"));
    TRY(call_method(thread, TRY(import_attr(thread, "sys", "path")), "append", folder));
    return module.add(thread, "VENDOR", folder);
}

constexpr ModuleSpec site{.name = "site", .doc = "Finds packages in ./vendor only.", .initialize = initialize};

PYCORE_MODULE(site)
