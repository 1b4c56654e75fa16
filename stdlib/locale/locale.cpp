// _locale: the C library's locales. Their text is taken to be UTF-8.
#include <langinfo.h>
#include <libintl.h>

#include <algorithm>
#include <climits>
#include <clocale>
#include <cwchar>

#include "pycore/api.h"
#include "pycore/codecs.h"
#include "pycore/system_calls.h"

namespace pycore {
namespace {

struct State {
    Ref<Type> error;
};

Result<const char*> set_locale(Thread& thread, int category, const std::optional<std::string>& name) {
    if (const char* current = setlocale(category, name ? name->c_str() : nullptr))
        return current;
    return thread.raise(*thread.state<State>().error, name ? "unsupported locale setting" : "locale query failed");
}

// The sizes end with 0 if the last repeats, or else with CHAR_MAX.
Result<Ref<List>> group_sizes(Thread& thread, const char* sizes) {
    Ref<List> list = make<List>(thread);
    for (bool goes_on = *sizes != 0; goes_on; ++sizes) {
        TRY(list->append(thread, Value::small_int(*sizes)));
        goes_on = *sizes != 0 && *sizes != CHAR_MAX;
    }
    return list;
}

Result<Ref<Dict>> conventions(Thread& thread) {
    const lconv& locale = *localeconv();
    Ref<Dict> table = make<Dict>(thread);
#define CONVENTION(name) {#name, to_python(thread, locale.name)}
    const std::pair<const char*, Owned> entries[] = {CONVENTION(int_curr_symbol),
                                                     CONVENTION(currency_symbol),
                                                     CONVENTION(mon_decimal_point),
                                                     CONVENTION(mon_thousands_sep),
                                                     {"mon_grouping", TRY(group_sizes(thread, locale.mon_grouping))},
                                                     CONVENTION(positive_sign),
                                                     CONVENTION(negative_sign),
                                                     CONVENTION(int_frac_digits),
                                                     CONVENTION(frac_digits),
                                                     CONVENTION(p_cs_precedes),
                                                     CONVENTION(p_sep_by_space),
                                                     CONVENTION(n_cs_precedes),
                                                     CONVENTION(n_sep_by_space),
                                                     CONVENTION(p_sign_posn),
                                                     CONVENTION(n_sign_posn),
                                                     CONVENTION(decimal_point),
                                                     CONVENTION(thousands_sep),
                                                     {"grouping", TRY(group_sizes(thread, locale.grouping))}};
#undef CONVENTION
    for (const auto& [name, value] : entries)
        TRY(table->set_name(thread, name, value));
    return table;
}

Result<std::wstring> wide_text(Thread& thread, const Str& text) {
    std::wstring wide = text.visit([](auto units) { return std::wstring(units.begin(), units.end()); });
    if (wide.find(L'\0') != wide.npos)
        return thread.raise(Exc::ValueError, "embedded null character");
    return wide;
}

Result<int> collate(Thread& thread, const Str& left, const Str& right) {
    std::wstring first = TRY(wide_text(thread, left));
    return wcscoll(first.c_str(), TRY(wide_text(thread, right)).c_str());
}

Result<Ref<Str>> sorting_key(Thread& thread, const Str& text) {
    std::wstring source = TRY(wide_text(thread, text));
    std::wstring key(wcsxfrm(nullptr, source.c_str(), 0), L'\0');
    wcsxfrm(key.data(), source.c_str(), key.size() + 1);
    StrBuilder result{thread};
    for (wchar_t unit : key)
        TRY(result.append(std::min<CodePoint>(unit, 0x10ffff)));
    return result.finish();
}

constexpr Module::IntConstant items[] = {
    SYSTEM_CONSTANT(DAY_1),      SYSTEM_CONSTANT(DAY_2),     SYSTEM_CONSTANT(DAY_3),       SYSTEM_CONSTANT(DAY_4),
    SYSTEM_CONSTANT(DAY_5),      SYSTEM_CONSTANT(DAY_6),     SYSTEM_CONSTANT(DAY_7),       SYSTEM_CONSTANT(ABDAY_1),
    SYSTEM_CONSTANT(ABDAY_2),    SYSTEM_CONSTANT(ABDAY_3),   SYSTEM_CONSTANT(ABDAY_4),     SYSTEM_CONSTANT(ABDAY_5),
    SYSTEM_CONSTANT(ABDAY_6),    SYSTEM_CONSTANT(ABDAY_7),   SYSTEM_CONSTANT(MON_1),       SYSTEM_CONSTANT(MON_2),
    SYSTEM_CONSTANT(MON_3),      SYSTEM_CONSTANT(MON_4),     SYSTEM_CONSTANT(MON_5),       SYSTEM_CONSTANT(MON_6),
    SYSTEM_CONSTANT(MON_7),      SYSTEM_CONSTANT(MON_8),     SYSTEM_CONSTANT(MON_9),       SYSTEM_CONSTANT(MON_10),
    SYSTEM_CONSTANT(MON_11),     SYSTEM_CONSTANT(MON_12),    SYSTEM_CONSTANT(ABMON_1),     SYSTEM_CONSTANT(ABMON_2),
    SYSTEM_CONSTANT(ABMON_3),    SYSTEM_CONSTANT(ABMON_4),   SYSTEM_CONSTANT(ABMON_5),     SYSTEM_CONSTANT(ABMON_6),
    SYSTEM_CONSTANT(ABMON_7),    SYSTEM_CONSTANT(ABMON_8),   SYSTEM_CONSTANT(ABMON_9),     SYSTEM_CONSTANT(ABMON_10),
    SYSTEM_CONSTANT(ABMON_11),   SYSTEM_CONSTANT(ABMON_12),  SYSTEM_CONSTANT(RADIXCHAR),   SYSTEM_CONSTANT(THOUSEP),
    SYSTEM_CONSTANT(CRNCYSTR),   SYSTEM_CONSTANT(D_T_FMT),   SYSTEM_CONSTANT(D_FMT),       SYSTEM_CONSTANT(T_FMT),
    SYSTEM_CONSTANT(AM_STR),     SYSTEM_CONSTANT(PM_STR),    SYSTEM_CONSTANT(CODESET),     SYSTEM_CONSTANT(T_FMT_AMPM),
    SYSTEM_CONSTANT(ERA),        SYSTEM_CONSTANT(ERA_D_FMT), SYSTEM_CONSTANT(ERA_D_T_FMT), SYSTEM_CONSTANT(ERA_T_FMT),
    SYSTEM_CONSTANT(ALT_DIGITS), SYSTEM_CONSTANT(YESEXPR),   SYSTEM_CONSTANT(NOEXPR),      SYSTEM_CONSTANT(_DATE_FMT)};

Result<const char*> language_item(Thread& thread, int item) {
    if (std::none_of(std::begin(items), std::end(items), [item](const auto& known) { return known.value == item; }))
        return thread.raise(Exc::ValueError, "unsupported langinfo constant");
    return nl_langinfo(item);
}

using OptionalText = std::optional<std::string>;

const char* or_null(const OptionalText& text) { return text ? text->c_str() : nullptr; }

std::string translate_in_category(Thread&, const OptionalText& domain, const std::string& message, int category) {
    return dcgettext(or_null(domain), message.c_str(), category);
}
std::string translate_in_domain(Thread& thread, const OptionalText& domain, const std::string& message) {
    return translate_in_category(thread, domain, message, LC_MESSAGES);
}
std::string translate(Thread& thread, const std::string& message) { return translate_in_domain(thread, {}, message); }

Result<const char*> text_or_error(Thread& thread, const char* text) {
    return text ? Result<const char*>{text} : raise_os_error(thread, errno);
}

Result<const char*> choose_domain(Thread& thread, const OptionalText& domain) {
    return text_or_error(thread, textdomain(or_null(domain)));
}

Result<const char*> bind_folder(Thread& thread, const std::string& domain, Value folder) {
    if (domain.empty())
        return thread.raise(*thread.state<State>().error, "domain must be a non-empty string");
    OptionalText path = folder.is_none() ? OptionalText{} : TRY(to_system_path(thread, folder));
    return text_or_error(thread, bindtextdomain(domain.c_str(), or_null(path)));
}

OptionalText bind_encoding(Thread&, const std::string& domain, const OptionalText& encoding) {
    const char* bound = bind_textdomain_codeset(domain.c_str(), or_null(encoding));
    return bound ? OptionalText{bound} : std::nullopt;
}

constexpr MethodDef functions[] = {
    method<"gettext(msg, /)", translate>("Translates a message with the C library's catalogues."),
    method<"dgettext(domain, msg, /)", translate_in_domain>("Translates a message of a domain."),
    method<"dcgettext(domain, msg, category, /)", translate_in_category>(
        "Translates a message of a domain and category."),
    method<"textdomain(domain, /)", choose_domain>("Gives the current domain, after changing it if asked."),
    method<"bindtextdomain(domain, dir, /)", bind_folder>("Gives a domain's folder, after changing it if asked."),
    method<"bind_textdomain_codeset(domain, codeset)", bind_encoding>(
        "Gives a domain's encoding, after changing it if asked."),
    method<"setlocale(category, locale=None, /)", set_locale>("Gives a category's locale, after changing it if asked."),
    method<"localeconv()", conventions>("Gives the conventions for writing numbers and money."),
    method<"strcoll(os1, os2, /)", collate>("Compares two strings in the locale's order."),
    method<"strxfrm(string, /)", sorting_key>("Gives a key that sorts in the locale's order."),
    method<"nl_langinfo(key, /)", language_item>("Gives one of the locale's texts."),
    method<"getencoding()", [](Thread&) { return locale_encoding(); }>("Gives the locale's encoding."),
};

constexpr Module::IntConstant categories[] = {SYSTEM_CONSTANT(LC_CTYPE),    SYSTEM_CONSTANT(LC_TIME),
                                              SYSTEM_CONSTANT(LC_COLLATE),  SYSTEM_CONSTANT(LC_MESSAGES),
                                              SYSTEM_CONSTANT(LC_MONETARY), SYSTEM_CONSTANT(LC_NUMERIC),
                                              SYSTEM_CONSTANT(LC_ALL),      SYSTEM_CONSTANT(CHAR_MAX)};

Result<void> initialize(Thread& thread, Module& module) {
    Ref<Type>& error = thread.state<State>().error;
    if (!error) {
        error = TRY(make_class(thread, "locale.Error", thread.type(Exc::Exception)));
        // Programs expect LC_CTYPE to follow the environment. Start-up leaves that until it can be seen.
        const char* chosen = setlocale(LC_CTYPE, nullptr);
        if (std::string_view{chosen} == "C" && (!(chosen = setlocale(LC_CTYPE, "")) || std::string_view{chosen} == "C"))
            setlocale(LC_CTYPE, "C.UTF-8");
    }
    TRY(module.add_type(thread, *error));
    TRY(module.add_ints(thread, items));
    return module.add_ints(thread, categories);
}

constexpr ModuleSpec locale_module{
    .name = "_locale", .doc = "The C library's locales.", .functions = functions, .initialize = initialize};

}  // namespace

PYCORE_MODULE(locale_module)

}  // namespace pycore
