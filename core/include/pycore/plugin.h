// What a plugin exports, and how it tells an interpreter what it gives.
#pragma once

#include "pycore/module.h"

#define PYCORE_EXPORT [[gnu::visibility("default")]]

namespace pycore {

struct Tokenizer;
struct Parser;
struct Compiler;
struct Pass;
struct OpcodeSet;
struct Intrinsic;

// Raised whenever a type in these headers changes its layout or meaning.
inline constexpr uint32_t plugin_abi = 3;

struct Setting {
    enum class Type : uint8_t { Switch, Integer, Text };

    const char* name;
    Type type;
    const char* default_value;  // As it is written after --set: "on", "12".
    const char* doc;
};

// What is added must outlive the interpreter, so it is usually a constant.
class Registry {
public:
    Registry(Thread& owner, struct LoadedPlugin& plugin) : thread{owner}, plugin_{plugin} {}

    Result<void> add(const Tokenizer& tokenizer);
    Result<void> add(const Parser& parser);
    Result<void> add(const Compiler& compiler);
    Result<void> add(const Pass& pass);
    Result<void> add(const OpcodeSet& opcodes);
    Result<void> add(const Intrinsic& intrinsic);
    Result<void> add(const ModuleSpec& module);
    // For an interface that another plugin defines, and reads with offers_of().
    void offer(std::string_view interface, const void* implementation);
    // Refuses a variant that has not chosen this: `require("parser", "pgen")`.
    Result<void> require(std::string_view kind, std::string_view name);

    // The values of this plugin's declared settings.
    bool is_on(std::string_view setting) const;
    int64_t integer(std::string_view setting) const;
    std::string text(std::string_view setting) const;

    Thread& thread;

private:
    LoadedPlugin& plugin_;
};

struct PluginInfo {
    uint32_t abi = 0;  // Stays first: the loader reads nothing else until it matches.
    const char* name = nullptr;
    const char* summary = nullptr;
    std::span<const Setting> settings{};
    Result<void> (*install)(Registry&) = nullptr;
};

}  // namespace pycore

// Defines the entry point. The arguments are PluginInfo's designated initialisers, from .name on.
#define PYCORE_PLUGIN(...)                                                                \
    extern "C" PYCORE_EXPORT const ::pycore::PluginInfo* pycore_plugin() {                \
        static const ::pycore::PluginInfo info{.abi = ::pycore::plugin_abi, __VA_ARGS__}; \
        return &info;                                                                     \
    }

// The entry point of a plugin that gives one module.
#define PYCORE_MODULE(spec)   \
    PYCORE_PLUGIN(            \
            .name = (spec)    \
            .name,            \
            .summary = (spec) \
            .doc,             \
            .install = [](::pycore::Registry& registry) { return registry.add(spec); })
