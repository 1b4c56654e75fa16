// The locks that keep two threads from importing one module at once. They are plain data under the interpreter lock.
// Waiting for one is rare and brief, so a waiter naps and looks again, which also stays sound across fork().
#include <algorithm>
#include <thread>

#include "imports/import_state.h"
#include "pycore/api.h"

namespace pycore {
namespace {

struct ImportLocks {
    struct Hold {
        Ref<Str> name;
        const Thread* thread;
    };

    const Thread* owner_of(const Str& name) const {
        auto found = std::find_if(held.begin(), held.end(), [&](const Hold& hold) { return hold.name->equals(name); });
        return found == held.end() ? nullptr : found->thread;
    }

    bool leads_back_to(const Thread& thread, const Thread* owner) const {
        for (size_t steps = 0; owner && owner != &thread && steps <= wanted.size(); ++steps) {
            auto wait =
                std::find_if(wanted.begin(), wanted.end(), [&](const Hold& hold) { return hold.thread == owner; });
            owner = wait == wanted.end() ? nullptr : owner_of(*wait->name);
        }
        return owner == &thread;
    }

    std::vector<Hold> held;  // Once for each time that it was taken.
    std::vector<Hold> wanted;
    const Thread* global_owner = nullptr;
    int global_depth = 0;
};

void nap(Thread& thread) {
    AllowThreads unlocked{thread};
    std::this_thread::sleep_for(std::chrono::microseconds{200});
}

struct ModuleLock : Object {
    static const TypeSpec spec;
    explicit ModuleLock(Ref<Str> module_name) : name{std::move(module_name)} {}
    Ref<Str> name;
};

Result<bool> lock_acquire(Thread& thread, ModuleLock& self) {
    if (TRY(acquire_module_lock(thread, *self.name)) == LockOutcome::Acquired)
        return true;
    Owned error = TRY(get_attr(thread, import_state(thread).bootstrap, "_DeadlockError"));
    Ref<Str> message = TRY(format_str(thread, "deadlock detected by _ModuleLock({})", Repr{self.name}));
    return thread.raise_exception(TRY(to_exception(thread, TRY(call(thread, error, message)))));
}

Result<void> lock_release(Thread& thread, ModuleLock& self) {
    if (thread.state<ImportLocks>().owner_of(*self.name) != &thread)
        return thread.raise(Exc::RuntimeError, "cannot release un-acquired lock");
    release_module_lock(thread, *self.name);
    return {};
}

constexpr MethodDef lock_methods[] = {
    method<"acquire(self)", lock_acquire>("Takes the lock, or raises _DeadlockError."),
    method<"release(self)", lock_release>("Gives the lock up."),
};
constexpr PropertyDef lock_properties[] = {field<&ModuleLock::name>("name")};
constinit const TypeSpec ModuleLock::spec{.name = "_imp.ModuleLock",
                                          .doc = "The lock on importing one module.",
                                          .layout = &layout_of<ModuleLock>,
                                          .flags = WeaklyReferenceable,
                                          .methods = lock_methods,
                                          .properties = lock_properties};

Result<Ref<ModuleLock>> get_module_lock(Thread& thread, Value name) {
    return make<ModuleLock>(thread, TRY(to_str(thread, name)));
}
constexpr MethodDef get_module_lock_def =
    method<"_get_module_lock(name)", get_module_lock>("Gives the lock on importing a module.");

}  // namespace

Result<LockOutcome> acquire_module_lock(Thread& thread, const Str& name) {
    auto& locks = thread.state<ImportLocks>();
    for (const Thread* owner; (owner = locks.owner_of(name)) && owner != &thread;) {
        if (locks.leads_back_to(thread, owner))
            return LockOutcome::WouldDeadlock;
        locks.wanted.push_back({name, &thread});
        nap(thread);
        std::erase_if(locks.wanted, [&](const ImportLocks::Hold& hold) { return hold.thread == &thread; });
        TRY(thread.poll());
    }
    locks.held.push_back({name, &thread});
    return LockOutcome::Acquired;
}

void release_module_lock(Thread& thread, const Str& name) {
    auto& held = thread.state<ImportLocks>().held;
    auto found = std::find_if(held.rbegin(), held.rend(), [&](const ImportLocks::Hold& hold) {
        return hold.thread == &thread && hold.name->equals(name);
    });
    if (found != held.rend())
        held.erase(std::next(found).base());
}

bool is_being_imported(Thread& thread, const Str& name) {
    return thread.state<ImportLocks>().owner_of(name) != nullptr;
}

Owned module_lock_factory(Thread& thread) { return NativeFunction::create(thread, get_module_lock_def, None); }

void acquire_import_lock(Thread& thread) {
    auto& locks = thread.state<ImportLocks>();
    while (locks.global_owner && locks.global_owner != &thread)
        nap(thread);
    locks.global_owner = &thread;
    ++locks.global_depth;
}

bool release_import_lock(Thread& thread) {
    auto& locks = thread.state<ImportLocks>();
    if (locks.global_owner != &thread)
        return false;
    if (--locks.global_depth == 0)
        locks.global_owner = nullptr;
    return true;
}

bool is_import_lock_held(Thread& thread) { return thread.state<ImportLocks>().global_owner != nullptr; }

void reset_import_locks(Thread& thread) {
    auto& locks = thread.state<ImportLocks>();
    std::erase_if(locks.held, [&](const ImportLocks::Hold& hold) { return hold.thread != &thread; });
    locks.wanted.clear();
    if (locks.global_owner != &thread) {
        locks.global_owner = nullptr;
        locks.global_depth = 0;
    }
}

}  // namespace pycore
