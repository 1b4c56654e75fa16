// pycore plugins
#include <algorithm>
#include <cstdio>

#include "pycore/catalog.h"
#include "pycore/files.h"
#include "pycore/interpreter.h"
#include "pycore/suggestions.h"
#include "subcommands.h"

namespace pycore::command {
namespace {

constexpr OwnOption options[] = {{"ablations"}};
constexpr std::string_view kind_order[] = {"tokenizer", "parser",   "syntax", "compiler", "pass",    "opcodes",
                                           "overlay",   "dispatch", "tier",   "observer", "dialect", "plugin"};

auto rank_of(const CatalogEntry& entry) {
    return std::pair{std::find(std::begin(kind_order), std::end(kind_order), entry.kind), entry.name};
}

void print_settings(const Variant& variant, const PluginInfo& info) {
    for (const Setting& setting : info.settings) {
        std::string key = std::string{info.name} + "." + setting.name;
        auto chosen = variant.settings.find(key);
        bool is_chosen = chosen != variant.settings.end();
        std::string assignment = key + "=" + (is_chosen ? chosen->second : setting.default_value);
        std::printf("      %-34s %s", assignment.c_str(), setting.doc ? setting.doc : "");
        if (is_chosen)
            std::printf(" (default: %s)", setting.default_value);
        std::putchar('\n');
    }
}

void print_entry(const Variant& variant, const CatalogEntry& entry, bool shows_path) {
    std::string summary = entry.info && entry.info->summary ? entry.info->summary : "";
    summary = entry.problem.empty() ? summary.substr(0, summary.find('\n')) : "unusable: " + entry.problem;
    std::printf("%c %-10s %-16s %s\n", entry.is_active ? '*' : ' ', entry.kind.c_str(), entry.name.c_str(),
                summary.c_str());
    if (shows_path && entry.problem.empty())
        std::printf("      from %s\n", entry.path.c_str());
    if (entry.info)
        print_settings(variant, *entry.info);
}

// Each line has a name, an option and its value, with tabs between them.
void print_ablations(const Variant& variant, std::span<const CatalogEntry> catalog) {
    for (const CatalogEntry& entry : catalog) {
        if (!entry.is_active || !entry.info)
            continue;
        for (const Setting& setting : entry.info->settings) {
            std::string key = std::string{entry.info->name} + "." + setting.name;
            auto chosen = variant.settings.find(key);
            std::string value = chosen != variant.settings.end() ? chosen->second : setting.default_value;
            if (setting.type == Setting::Type::Switch && value == "on")
                std::printf("%s\t--set\t%s=off\n", key.c_str(), key.c_str());
        }
    }
    for (const std::string& pass : variant.passes) {
        std::string others;
        for (const std::string& other : variant.passes)
            others += &other == &pass ? "" : (others.empty() ? "" : ",") + other;
        std::printf("pass %s\t--passes\t%s\n", std::string{files::base_name(pass)}.c_str(),
                    others.empty() ? "none" : others.c_str());
    }
}

Result<int> list_plugins(Thread& thread, const Invocation& invocation) {
    const std::vector<std::string>& wanted = invocation.arguments;
    std::vector<CatalogEntry> catalog = plugin_catalog(thread);
    std::sort(catalog.begin(), catalog.end(),
              [](const CatalogEntry& left, const CatalogEntry& right) { return rank_of(left) < rank_of(right); });
    if (invocation.own_choices.contains("ablations")) {
        print_ablations(thread.interpreter.variant(), catalog);
        return 0;
    }
    std::vector<std::string_view> names;
    for (const CatalogEntry& entry : catalog)
        names.push_back(entry.name);
    for (const std::string& name : wanted) {
        if (std::find(names.begin(), names.end(), name) == names.end()) {
            std::fprintf(stderr, "pycore: there is no plugin '%s'%s\n", name.c_str(),
                         suggestion_for(name, names).c_str());
            return exit_usage;
        }
    }
    std::string bundled = files::join(thread.interpreter.folders.home, "plugins");
    for (const CatalogEntry& entry : catalog) {
        if (wanted.empty() || std::find(wanted.begin(), wanted.end(), entry.name) != wanted.end())
            print_entry(thread.interpreter.variant(), entry, !wanted.empty() || files::parent(entry.path) != bundled);
    }
    if (wanted.empty())
        std::printf("\n* is active; other modules load when imported. Bundled plugins are in %s\n", bundled.c_str());
    return 0;
}

}  // namespace

constinit const Subcommand plugins_command{.name = "plugins", .options = options, .run = list_plugins};

}  // namespace pycore::command
