// re.Pattern, its scanner, and the `_sre` module.
#include <algorithm>

#include "objects.h"
#include "pycore/unicode.h"

namespace pycore::sre {
namespace {

using Mode = Matcher::Mode;

struct Scanner : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) {
        if (tracer.clearing)
            search.reset();
        tracer(pattern, string);
    }

    Ref<Pattern> pattern;
    Owned string;
    std::unique_ptr<Search> search;  // Dropped at the end, which unlocks a bytearray.
    bool is_running = false;
};

template <Mode How>
Result<Owned> scanner_next(Thread& thread, Scanner& self) {
    if (self.is_running)
        return thread.raise(Exc::ValueError, "regular expression scanner already executing");
    if (!self.search)
        return None;
    self.is_running = true;
    Result<Owned> match = self.search->next_match(thread, How);
    self.is_running = false;
    if (match.ok() && match.value().is_none())
        self.search.reset();
    return match;
}

constexpr MethodDef scanner_methods[] = {
    method<"match(self, /)", scanner_next<Mode::Prefix>>("Matches where the last match ended."),
    method<"search(self, /)", scanner_next<Mode::Search>>("Finds the next match."),
};
constexpr PropertyDef scanner_properties[] = {field<&Scanner::pattern>("pattern")};

constinit const TypeSpec Scanner::spec{
    .name = "_sre.SRE_Scanner",
    .layout = &layout_of<Scanner>,
    .methods = scanner_methods,
    .properties = scanner_properties,
};

struct MatchIterator : Scanner {
    static const TypeSpec spec;
};

Result<Owned> next_match(Thread& thread, Value self) {
    Owned match = TRY(scanner_next<Mode::Search>(thread, self.as<Scanner>()));
    return match.is_none() ? Owned{} : std::move(match);
}

constinit const TypeSpec MatchIterator::spec{
    .name = "callable_iterator",  // CPython's finditer() gives iter(scanner.search, None).
    .layout = &layout_of<MatchIterator>,
    .slots =
        [](Slots& slots) {
            slots.iter = iterate_self;
            slots.next = next_match;
        },
};

template <Mode How>
[[gnu::noinline]] Result<Owned> run_once(Thread& thread, Pattern& self, Value string, Index start, Index stop) {
    return Search{self, TRY(Search::subject_for(thread, self, string)), start, stop}.next_match(thread, How);
}

template <Mode How>
Result<Owned> pattern_match(Thread& thread, Pattern& self, Value string, Index start, Index stop) {
    // A lexer tries many patterns at each place, and the first character rules out most.
    const Str* text = How != Mode::Search && self.source.is<Str>() ? string.as_if<Str>() : nullptr;
    if (text && start >= 0 && start < std::min(stop, text->length()) &&
        !self.program.instructions[0].lookahead[std::min<size_t>((*text)[start], Lookahead::beyond_latin1)])
        return None;
    return run_once<How>(thread, self, string, start, stop);
}

template <class AnyScanner>
Result<Owned> pattern_scanner(Thread& thread, Pattern& self, Value string, Index start, Index stop) {
    Ref<AnyScanner> scanner = make<AnyScanner>(thread);
    scanner->pattern = self;
    scanner->string = string;
    scanner->search = std::make_unique<Search>(self, TRY(Search::subject_for(thread, self, string)), start, stop);
    return scanner;
}

Result<Owned> pattern_findall(Thread& thread, Pattern& self, Value string, Index start, Index stop) {
    Search search{self, TRY(Search::subject_for(thread, self, string)), start, stop};
    auto text_of = [&](size_t group) {
        return took_part(search.marks(), group) ? search.group(thread, group) : search.subject.slice(thread, 0, 0);
    };
    size_t group_count = self.program.group_count;
    Ref<List> found = make<List>(thread);
    while (TRY(search.next(thread))) {
        if (group_count <= 1) {
            TRY(found->append(thread, TRY(text_of(group_count))));
        } else {
            Ref<Tuple> texts = TRY(Tuple::with_length(thread, static_cast<Index>(group_count)));
            for (size_t group = 1; group <= group_count; ++group)
                texts->items()[group - 1] = TRY(text_of(group));
            TRY(found->append(thread, std::move(texts)));
        }
        TRY(thread.poll());
    }
    return found;
}

Result<Owned> pattern_split(Thread& thread, Pattern& self, Value string, Index limit) {
    Search search{self, TRY(Search::subject_for(thread, self, string))};
    Ref<List> pieces = make<List>(thread);
    Index copied = 0;
    for (Index count = 0; (limit == 0 || count < limit) && TRY(search.next(thread)); ++count) {
        TRY(pieces->append(thread, TRY(search.subject.slice(thread, copied, search.match_start()))));
        for (size_t group = 1; group <= self.program.group_count; ++group)
            TRY(pieces->append(thread, TRY(search.group(thread, group))));
        copied = search.match_end();
        TRY(thread.poll());
    }
    TRY(pieces->append(thread, TRY(search.subject.slice(thread, copied, search.stop))));
    return pieces;
}

Result<Owned> pattern_sub(Thread& thread, Pattern& self, Value replacement, Value string, Index limit) {
    return TRY(substitute(thread, self, replacement, string, limit)).text;
}

Result<Owned> pattern_subn(Thread& thread, Pattern& self, Value replacement, Value string, Index limit) {
    Substituted result = TRY(substitute(thread, self, replacement, string, limit));
    return pack(thread, result.text, result.count);
}

Result<Owned> pattern_groupindex(Thread& thread, Pattern& self) {
    if (self.group_numbers->length() == 0)
        return make<Dict>(thread);
    return make_mapping_proxy(thread, self.group_numbers);
}

Result<Ref<Str>> pattern_repr(Thread& thread, Value self) {
    constexpr int locale = 4, unicode = 32, ascii = 256;
    constexpr Index longest_shown = 200;
    constexpr std::pair<int, const char*> flag_names[] = {{2, "IGNORECASE"}, {locale, "LOCALE"},   {8, "MULTILINE"},
                                                          {16, "DOTALL"},    {unicode, "UNICODE"}, {64, "VERBOSE"},
                                                          {128, "DEBUG"},    {ascii, "ASCII"}};
    const Pattern& pattern = self.as<Pattern>();
    auto flags = static_cast<unsigned>(pattern.flags);
    if (pattern.source.is<Str>() && (flags & (locale | unicode | ascii)) == unicode)
        flags &= ~unicode;
    std::string shown;
    for (auto [flag, name] : flag_names) {
        if (flags & flag)
            shown.append(shown.empty() ? ", re." : "|re.").append(name);
        flags &= ~flag;
    }
    if (flags != 0)
        shown.append(shown.empty() ? ", 0x" : "|0x").append(TRY(int_to_text(thread, Value::small_int(flags), 16)));
    Ref<Str> source = TRY(repr(thread, pattern.source));
    return format_str(thread, "re.compile({}{})",
                      *TRY(source->substring(thread, 0, std::min(source->length(), longest_shown))), shown);
}

Result<Hash> pattern_hash(Thread& thread, Value self) {
    Hash mixed = TRY(hash(thread, self.as<Pattern>().source)) ^ self.as<Pattern>().flags;
    return mixed == -1 ? -2 : mixed;
}

Result<Owned> pattern_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Pattern>() || (op != CompareOp::Equal && op != CompareOp::NotEqual))
        return NotImplemented;
    const Pattern& left = self.as<Pattern>();
    const Pattern& right = other.as<Pattern>();
    bool is_equal = left.flags == right.flags && left.source.is<Str>() == right.source.is<Str>() &&
                    left.program.code == right.program.code && TRY(same_or_equal(thread, left.source, right.source));
    return Value::boolean(is_equal == (op == CompareOp::Equal));
}

constexpr MethodDef pattern_methods[] = {
    method<"match(self, /, string, pos=0, endpos=sys.maxsize)", pattern_match<Mode::Prefix>>(
        "Matches at the start of the string, or gives None."),
    method<"fullmatch(self, /, string, pos=0, endpos=sys.maxsize)", pattern_match<Mode::Whole>>(
        "Matches the whole string, or gives None."),
    method<"search(self, /, string, pos=0, endpos=sys.maxsize)", pattern_match<Mode::Search>>(
        "Finds the first match, or gives None."),
    method<"findall(self, /, string, pos=0, endpos=sys.maxsize)", pattern_findall>(
        "Lists the text of every match, or of its groups."),
    method<"finditer(self, /, string, pos=0, endpos=sys.maxsize)", pattern_scanner<MatchIterator>>(
        "Iterates over the matches."),
    method<"scanner(self, /, string, pos=0, endpos=sys.maxsize)", pattern_scanner<Scanner>>(
        "Gives an object that finds one match after another."),
    method<"split(self, /, string, maxsplit=0)", pattern_split>("Splits the string at each match."),
    method<"sub(self, /, repl, string, count=0)", pattern_sub>(
        "Replaces matches with a template or a function's result."),
    method<"subn(self, /, repl, string, count=0)", pattern_subn>(
        "As sub(), and also gives the number of replacements."),
    method<"__copy__(self, /)", [](Thread&, Value self) { return self; }>("Gives the pattern itself."),
    method<"__deepcopy__(self, memo, /)", [](Thread&, Value self, Value) { return self; }>("Gives the pattern itself."),
    generic_class_getitem,
};

constexpr PropertyDef pattern_properties[] = {
    field<&Pattern::source>("pattern", "The text that was compiled."),
    field<&Pattern::flags>("flags", "The flags in force."),
    property<[](Thread&, Pattern& self) { return self.program.group_count; }>("groups", "The number of groups."),
    property<pattern_groupindex>("groupindex", "The numbers of the named groups."),
};

Result<Owned> compile(Thread& thread, Value source, int flags, List& code, Index group_count, Dict& group_numbers,
                      Tuple& group_names) {
    std::vector<Word> words;
    words.reserve(code.length());
    for (Value item : code.values()) {
        if (!is_int(item))
            return thread.raise(Exc::TypeError, "an integer is required");
        uint64_t word = 0;
        if (!int_fits(item, word) || word > unbounded)
            return thread.raise(Exc::OverflowError, "regular expression code size limit exceeded");
        words.push_back(static_cast<Word>(word));
    }
    if (!source.is_none())
        TRY(Subject::of(thread, source));
    if (group_count < 0 || group_count > max_groups)
        return thread.raise(Exc::RuntimeError, "invalid SRE code");
    Ref<Pattern> pattern = make<Pattern>(thread);
    pattern->source = source;
    pattern->flags = flags;
    pattern->group_numbers = group_numbers;
    pattern->group_names = group_names;
    TRY(pattern->program.translate(thread, std::move(words), group_count));
    return pattern;
}

bool is_character(int number) { return number >= 0 && static_cast<CodePoint>(number) <= unicode::max_code_point; }

template <Folding How>
int to_lower(Thread&, int character) {
    return is_character(character) ? static_cast<int>(fold(character, How)) : character;
}

bool ascii_is_cased(Thread&, int character) { return (character | 32) >= 'a' && (character | 32) <= 'z'; }

bool unicode_is_cased(Thread&, int number) {
    auto character = static_cast<CodePoint>(number);
    return is_character(number) &&
           (unicode::to_lower(character) != character || unicode::to_upper(character) != character);
}

constexpr MethodDef functions[] = {
    method<"compile(pattern, flags, code, groups, groupindex, indexgroup)", compile>("Makes a pattern from its code."),
    method<"template(pattern, items, /)", make_template>("Makes a template from literals and group numbers in turn."),
    method<"getcodesize()", [](Thread&) { return sizeof(Word); }>("Gives the size in bytes of a word of code."),
    method<"ascii_iscased(character, /)", ascii_is_cased>("Tells whether a code point is an ASCII letter."),
    method<"unicode_iscased(character, /)", unicode_is_cased>("Tells whether a code point has another case."),
    method<"ascii_tolower(character, /)", to_lower<Folding::Ascii>>("Gives the lower case of an ASCII letter."),
    method<"unicode_tolower(character, /)", to_lower<Folding::Unicode>>("Gives the lower case of a code point."),
};

constexpr Module::IntConstant constants[] = {
    {"MAGIC", code_version}, {"CODESIZE", sizeof(Word)}, {"MAXREPEAT", unbounded}, {"MAXGROUPS", max_groups}};

constexpr ModuleSpec module_spec{
    .name = "_sre",
    .doc = "The matcher behind the re module.",
    .functions = functions,
    .initialize = [](Thread& thread, Module& module) { return module.add_ints(thread, constants); },
};

}  // namespace

constinit const TypeSpec Pattern::spec{
    .name = "re.Pattern",
    .doc = "A compiled regular expression.",
    .layout = &layout_of<Pattern>,
    .flags = WeaklyReferenceable,
    .methods = pattern_methods,
    .properties = pattern_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = pattern_repr;
            slots.hash = pattern_hash;
            slots.compare = pattern_compare;
        },
};

}  // namespace pycore::sre

PYCORE_MODULE(pycore::sre::module_spec)
