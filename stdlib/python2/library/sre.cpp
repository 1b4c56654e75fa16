// 2.7's _sre, over the bundled matcher. Its code numbers opcodes otherwise, its searches step over an empty match
// rather than try again there, and what it cuts out of unicode is unicode.
#include <unordered_set>

#include "parts.h"

namespace pycore::python2 {
namespace {

constexpr int locale_flag = 4;
constexpr int unicode_flag = 32;

// clang-format off
enum OldOpcode : uint32_t {
    Failure, Success, Any, AnyAll, Assert, AssertNot, At, Branch, Call, Category, Charset, BigCharset, GroupRef,
    GroupRefExists, GroupRefIgnore, In, InIgnore, Info, Jump, Literal, LiteralIgnore, Mark, MaxUntil, MinUntil,
    NotLiteral, NotLiteralIgnore, Negate, Range, Repeat, RepeatOne, Subpattern, MinRepeatOne,
};
// By old opcode. Those from 30 on ignore case in ASCII, and have variants for the locale and Unicode 4 and 8 further on.
constexpr uint8_t new_opcodes[] = {0,  1,  2,  3,  4,  5,  6,  7,  255, 8,  9,  10, 11, 12, 30, 13,
                                   31, 14, 15, 16, 32, 17, 18, 19, 20,  33, 21, 22, 23, 24, 25, 26};
// clang-format on
constexpr uint8_t first_ignoring_case = 30;

// Renumbers in place. Lengths and operands are the same in both, and the bundled module checks them.
void renumber(std::vector<uint64_t>& code, int flags) {
    std::vector<size_t> alternatives;  // Where each open branch has the length of its next alternative.
    for (size_t at = 0; at < code.size();) {
        if (!alternatives.empty() && alternatives.back() == at) {
            if (alternatives.back() += code[at]; code[at++] == 0)
                alternatives.pop_back();
            continue;
        }
        uint64_t opcode = std::min<uint64_t>(code[at], std::size(new_opcodes));
        uint64_t renumbered = new_opcodes[opcode == std::size(new_opcodes) ? Call : opcode];
        code[at++] = renumbered + (renumbered < first_ignoring_case ? 0
                                   : flags & locale_flag            ? 4
                                   : flags & unicode_flag           ? 8
                                                                    : 0);
        uint64_t operand = at < code.size() ? code[at] : 0;
        switch (opcode) {
        case Failure:
        case Success:
        case Any:
        case AnyAll:
        case MaxUntil:
        case MinUntil:
        case Negate:
            break;
        case Branch:
            alternatives.push_back(at);
            break;
        case Assert:
        case AssertNot:
        case GroupRefExists:
        case Range:
            at += 2;
            break;
        case Repeat:
        case RepeatOne:
        case MinRepeatOne:
            at += 3;
            break;
        case Charset:
            at += 8;
            break;
        case BigCharset:
            at += 1 + 64 + operand * 8;
            break;
        case Info:
            at += operand;
            break;
        default:
            ++at;
        }
    }
}

// The bundled methods, which the replacements are built from.
struct Bundled {
    const MethodDef* search;
    const MethodDef* match;
    const MethodDef* start;
    const MethodDef* end;
    const PropertyDef* subject;
    const PropertyDef* group_numbers;
    Owned ascii_lower;
    Owned unicode_lower;
    // Every pattern is made here, so an address that is reused is brought up to date.
    std::unordered_set<const Object*> may_match_empty;
};

template <class... Arguments>
Result<Owned> run(Thread& thread, const MethodDef& def, const Arguments&... arguments) {
    const Value bound[] = {Value(arguments)...};
    return def.thunk(thread, bound, def);
}

Result<Owned> compiling(const WrappedCall& call) {
    Thread& thread = call.thread;
    Ref<Tuple> items = TRY(Tuple::from_iterable(thread, call[2]));
    std::vector<uint64_t> code;
    for (Value item : *items) {
        if (uint64_t word = 0; is_int(item) && (!int_fits(item, word) || word > UINT32_MAX))
            return thread.raise(Exc::OverflowError, "regular expression code size limit exceeded");
        code.push_back(TRY(convert<uint32_t>(thread, item, {})));
    }
    bool needs_text = code.size() > 3 && code[0] == Info && code[3] > 0;
    renumber(code, TRY(convert<int>(thread, call[1], {})));
    Ref<List> words = make<List>(thread);
    for (uint64_t word : code)
        TRY(words->append(thread, make_int(thread, word)));
    Owned pattern = TRY(run(thread, call.original, call[0], call[1], words, call[3], call[4],
                            TRY(Tuple::from_iterable(thread, call[5]))));
    if (auto& flagged = thread.state<Bundled>().may_match_empty; needs_text)
        flagged.erase(&pattern.object());
    else
        flagged.insert(&pattern.object());
    return pattern;
}

Result<Ref<Str>> subject_of(Thread& thread, Value given) {
    if (given.is<Str>())
        return given.as<Str>();
    if (!has_buffer(thread, given))
        return thread.raise(Exc::TypeError, "expected string or buffer");
    return bytes_to_str(thread, TRY(Buffer::of(thread, given)).view());
}

Result<Owned> taking_any_subject(const WrappedCall& call) {
    return call[1].is<Str>() ? call.proceed() : call.proceed_with(1, TRY(subject_of(call.thread, call[1])));
}

// The matches in part of a subject, one after another.
struct Scanner : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(pattern, subject); }

    static Result<Ref<Scanner>> over(Thread& thread, Value pattern, Value subject, Value start = Value::small_int(0),
                                     Value stop = Value::small_int(Value::small_int_max)) {
        Ref<Scanner> scanner = make<Scanner>(thread);
        scanner->pattern = pattern;
        scanner->subject = TRY(subject_of(thread, subject));
        scanner->position = std::clamp<Index>(TRY(to_clamped_index(thread, start)), 0, scanner->subject->length());
        scanner->stop = std::clamp<Index>(TRY(to_clamped_index(thread, stop)), 0, scanner->subject->length());
        return scanner;
    }

    // Gives empty at the end.
    Result<Owned> next(Thread& thread, const MethodDef* Bundled::* how = &Bundled::search) {
        const auto& bundled = thread.state<Bundled>();
        if (position > stop)
            return Owned{};
        TRY(thread.poll());
        Owned match =
            TRY(run(thread, *(bundled.*how), pattern, subject, Value::small_int(position), Value::small_int(stop)));
        if (match.is_none()) {
            position = stop + 1;
            return Owned{};
        }
        match_start = TRY(run(thread, *bundled.start, match, Value::small_int(0))).as_small_int();
        match_end = TRY(run(thread, *bundled.end, match, Value::small_int(0))).as_small_int();
        position = match_end + (match_start == match_end);
        return match;
    }

    Result<Owned> cut(Thread& thread, Index from, Index to) const {
        Ref<Str> part = TRY(subject->substring(thread, from, to));
        return is_unicode(subject) ? as_wide_str(thread, part) : part;
    }

    Owned pattern;
    Ref<Str> subject;
    Index position = 0;
    Index stop = 0;
    Index match_start = 0;
    Index match_end = 0;
};

template <const MethodDef* Bundled::* How>
Result<Owned> scan(Thread& thread, Scanner& self) {
    return Owned{TRY(self.next(thread, How)).or_none()};
}

constexpr MethodDef scanner_methods[] = {
    method<"match(self, /)", scan<&Bundled::match>>("Matches where the last match ended."),
    method<"search(self, /)", scan<&Bundled::search>>("Finds the next match."),
};
constexpr PropertyDef scanner_properties[] = {field<&Scanner::pattern>("pattern")};
constinit const TypeSpec Scanner::spec{.name = "_sre.SRE_Scanner",
                                       .layout = &layout_of<Scanner>,
                                       .methods = scanner_methods,
                                       .properties = scanner_properties};

Result<Owned> scanning(const WrappedCall& call) {
    return Scanner::over(call.thread, call[0], call[1], call[2], call[3]);
}

// Where no match can be empty, the bundled method finds the same ones, and faster.
bool acts_alike(const WrappedCall& call, Value subject) {
    return subject.is<Str>() && !call.thread.state<Bundled>().may_match_empty.contains(&call[0].object());
}

Result<Owned> of_subjects_kind(const WrappedCall& call) {
    return is_unicode(call[1]) ? giving_unicode(call) : call.proceed();
}

Result<Owned> iterating(const WrappedCall& call) {
    if (acts_alike(call, call[1]))
        return call.proceed();
    Owned search = TRY(get_attr(call.thread, TRY(scanning(call)), "search"));
    return pycore::call(call.thread, TRY(import_attr(call.thread, "__builtin__", "iter")), search, None);
}

Result<Owned> finding_all(const WrappedCall& call) {
    if (acts_alike(call, call[1]))
        return of_subjects_kind(call);
    Thread& thread = call.thread;
    Ref<Scanner> scanner = TRY(Scanner::over(thread, call[0], call[1], call[2], call[3]));
    Owned nothing = TRY(scanner->cut(thread, 0, 0));
    Ref<List> found = make<List>(thread);
    while (Owned match = TRY(scanner->next(thread))) {
        Owned groups = TRY(call_method(thread, match, thread.name<"groups">(), nothing));
        Values texts = items_of(groups);
        TRY(found->append(thread, texts.empty() ? TRY(scanner->cut(thread, scanner->match_start, scanner->match_end))
                                                : Owned{texts.size() == 1 ? texts[0] : groups.get()}));
    }
    return found;
}

Result<Owned> splitting(const WrappedCall& call) {
    if (acts_alike(call, call[1]))
        return of_subjects_kind(call);
    Thread& thread = call.thread;
    auto limit = TRY(convert<Index>(thread, call[2], {}));
    Ref<Scanner> scanner = TRY(Scanner::over(thread, call[0], call[1]));
    Ref<List> pieces = make<List>(thread);
    Index copied = 0;
    for (Index count = 0; Owned match = limit == 0 || count < limit ? TRY(scanner->next(thread)) : Owned{};) {
        if (scanner->match_start == scanner->match_end)
            continue;
        TRY(pieces->append(thread,
                           TRY(scanner->cut(thread, std::exchange(copied, scanner->match_end), scanner->match_start))));
        TRY(pieces->extend(thread, TRY(call_method(thread, match, thread.name<"groups">()))));
        ++count;
    }
    TRY(pieces->append(thread, TRY(scanner->cut(thread, copied, scanner->stop))));
    return pieces;
}

template <bool GivesCount>
Result<Owned> substituting(const WrappedCall& call) {
    Thread& thread = call.thread;
    Owned replacement = call[1];
    const Str* text = replacement.as_if<Str>();
    bool is_literal = text && text->find(thread.name<"\\">(), 0, text->length()) < 0;
    if (is_literal && is_str(replacement) && is_str(call[2]) && acts_alike(call, call[2]))
        return call.proceed();
    if (!is_literal && !is_callable(thread, replacement))
        replacement = TRY(pycore::call(thread, TRY(import_attr(thread, "re", "_subx")), call[0], replacement));

    auto limit = TRY(convert<Index>(thread, call[3], {}));
    Ref<Scanner> scanner = TRY(Scanner::over(thread, call[0], call[2]));
    Ref<List> pieces = make<List>(thread);
    Index copied = 0;
    Index count = 0;
    while (Owned match = limit == 0 || count < limit ? TRY(scanner->next(thread)) : Owned{}) {
        if (copied < scanner->match_start)
            TRY(pieces->append(thread, TRY(scanner->cut(thread, copied, scanner->match_start))));
        else if (copied == scanner->match_end && count > 0)
            continue;
        copied = scanner->match_end;
        ++count;
        Owned piece = is_callable(thread, replacement) ? TRY(pycore::call(thread, replacement, match)) : replacement;
        if (!piece.is_none())
            TRY(pieces->append(thread, std::move(piece)));
    }
    if (copied < scanner->stop)
        TRY(pieces->append(thread, TRY(scanner->cut(thread, copied, scanner->stop))));
    Owned joined = TRY(call_method(thread, TRY(scanner->cut(thread, 0, 0)), thread.name<"join">(), pieces));
    return GivesCount ? Owned{pack(thread, joined, count)} : joined;
}

template <bool HasDefault>
Result<Owned> giving_groups(const WrappedCall& call) {
    Thread& thread = call.thread;
    if (!is_unicode(TRY(thread.state<Bundled>().subject->get(thread, call[0]))))
        return call.proceed();
    Owned groups = TRY(call.proceed());
    Value fallback = HasDefault ? call[1] : Value{};
    if (!groups.is<Dict>())
        return widen_texts(thread, groups, fallback);
    for (size_t at = 0; DictEntry* entry = groups.as<Dict>().next(at);)
        entry->value = TRY(widen_texts(thread, entry->value, fallback));
    return groups;
}

Result<Owned> expanding(const WrappedCall& call) {
    Thread& thread = call.thread;
    return pycore::call(thread, TRY(import_attr(thread, "re", "_expand")), TRY(get_attr(thread, call[0], "re")),
                        call[0], call[1]);
}

Result<Ref<Dict>> group_numbers(Thread& thread, Value pattern) {
    Ref<Dict> numbers = make<Dict>(thread);
    TRY(numbers->merge(thread, TRY(thread.state<Bundled>().group_numbers->get(thread, pattern))));
    return numbers;
}
constexpr PropertyDef pattern_properties[] = {
    property<group_numbers>("groupindex", "The numbers of the named groups.")};
constinit const TypeSpec pattern_amendment{.properties = pattern_properties};

Result<Owned> get_lower(Thread& thread, Value character, int flags) {
    const auto& bundled = thread.state<Bundled>();
    if (int code = TRY(convert<int>(thread, character, {})); flags & locale_flag)
        return Value::small_int(code >= 0 && code < 256 ? std::tolower(code) : code);
    return call(thread, flags & unicode_flag ? bundled.unicode_lower : bundled.ascii_lower, character);
}

constexpr MethodDef functions[] = {
    method<"getlower(character, flags, /)", get_lower>("Gives the lower case of a code point, under these flags."),
};

Result<void> adapt_types(Thread& thread, Type& pattern, Type& match) {
    auto& bundled = thread.state<Bundled>();
    auto method_of = [&](Type& type, const char* name) {
        return type.dict->get_name(thread, name).as<NativeFunction>().def;
    };
    auto property_of = [&](Type& type, const char* name) {
        return type.dict->get_name(thread, name).as<NativeProperty>().def;
    };
    bundled.search = method_of(pattern, "search");
    bundled.match = method_of(pattern, "match");
    bundled.start = method_of(match, "start");
    bundled.end = method_of(match, "end");
    bundled.subject = property_of(match, "string");
    bundled.group_numbers = property_of(pattern, "groupindex");

    constexpr std::pair<const char*, Wrapper> pattern_wrappers[] = {{"match search", taking_any_subject},
                                                                    {"scanner", scanning},
                                                                    {"finditer", iterating},
                                                                    {"findall", finding_all},
                                                                    {"split", splitting},
                                                                    {"sub", substituting<false>},
                                                                    {"subn", substituting<true>}};
    for (auto [names, wrapper] : pattern_wrappers)
        TRY(wrap(thread, pattern, names, wrapper));
    TRY(amend_type(thread, pattern, pattern_amendment));
    TRY(wrap(thread, match, "group", giving_groups<false>));
    TRY(wrap(thread, match, "groups groupdict", giving_groups<true>));
    TRY(wrap(thread, match, "expand", expanding));
    match.slots.get_item = nullptr;
    for (Type* type : {&pattern, &match}) {
        rename_type(thread, *type, "_sre.SRE_" + type->name->utf8());
        type->slots.repr = thread.type(Kind::Object).slots.repr;
        TRY(remove_names(thread, *type, type == &match ? "__getitem__ __repr__" : "fullmatch __repr__"));
    }
    return {};
}

Result<void> initialize(Thread& thread, Module& module) {
    TRY(adapt(thread, module, "_sre", "CODESIZE MAXREPEAT compile getcodesize ascii_tolower unicode_tolower"));
    auto& bundled = thread.state<Bundled>();
    bundled.ascii_lower = TRY(module.globals().pop(thread, thread.name<"ascii_tolower">()));
    bundled.unicode_lower = TRY(module.globals().pop(thread, thread.name<"unicode_tolower">()));
    TRY(module.add(thread, "MAGIC", Value::small_int(20031017)));
    TRY(wrap(thread, module, "compile", compiling));

    // The module does not name its types, so a pattern that matches at once shows them.
    Str& nothing = *thread.builtins.empty_str;
    Value zero = Value::small_int(0);
    Owned pattern = TRY(call_method(thread, module, "compile", nothing, zero, pack(thread, uint32_t{Success}), zero,
                                    make<Dict>(thread), Tuple::empty(thread)));
    Owned match = TRY(call_method(thread, pattern, "match", nothing));
    return adapt_types(thread, type_of(thread, pattern), type_of(thread, match));
}

}  // namespace

constinit const ModuleSpec sre_module{.name = "_sre", .functions = functions, .initialize = initialize};

}  // namespace pycore::python2
