// Character properties, and normalisation (Unicode Standard Annex 15).
#include <algorithm>
#include <tuple>

#include "database.h"
#include "pycore/text_view.h"

namespace pycore::unicodedata {
namespace {

// tools/unicode/database_tables.py writes the members in this order.
struct Record {
    uint32_t category;  // These four are offsets in `words`.
    uint32_t bidirectional;
    uint32_t east_asian_width;
    uint32_t decomposition;
    uint16_t canonical;  // These two are offsets in `sequences` of full decompositions, or 0.
    uint16_t compatible;
    int16_t numeric;  // A place in `numerics`. These three are -1 if absent.
    int8_t decimal;
    int8_t digit;
    uint8_t combining;
    uint8_t mirrored;
    uint8_t ends_composition;
};

struct Composition {
    CodePoint first;
    CodePoint second;
    CodePoint whole;
};

#include "property_tables.h"

const Record& record_of(Version version, CodePoint code_point) {
    return records[version == Version::Current ? current_record(code_point) : old_record(code_point)];
}

unsigned combining_class(CodePoint code_point) { return record_of(Version::Current, code_point).combining; }

void append_decomposed(std::u32string& out, Version version, NormalForm form, CodePoint code_point) {
    const Record& record = record_of(version, code_point);
    if (size_t offset = form.is_compatible ? record.compatible : record.canonical) {
        out += &sequences[offset];
    } else if (std::optional syllable = hangul::Syllable::of(code_point)) {
        out += {hangul::first_lead + syllable->lead, hangul::first_vowel + syllable->vowel};
        if (syllable->tail != 0)
            out += hangul::no_tail + syllable->tail;
    } else {
        out += code_point;
    }
}

// By class, keeping the order within a class.
void sort_marks(std::span<CodePoint> marks) {
    std::vector<std::tuple<unsigned, size_t, CodePoint>> ranked;
    for (CodePoint mark : marks)
        ranked.emplace_back(combining_class(mark), ranked.size(), mark);
    std::ranges::sort(ranked);
    std::ranges::transform(ranked, marks.begin(), [](auto mark) { return std::get<2>(mark); });
}

void order_marks(std::u32string& text) {
    for (auto mark = text.begin(); (mark = std::find_if(mark, text.end(), combining_class)) != text.end();) {
        auto stop = std::find_if_not(mark + 1, text.end(), combining_class);
        if (stop - mark > 1)
            sort_marks({mark, stop});
        mark = stop;
    }
}

// 0 if the two do not compose.
CodePoint composition_of(CodePoint first, CodePoint second) {
    if (unsigned lead = first - hangul::first_lead, vowel = second - hangul::first_vowel;
        lead < hangul::lead_count && vowel < hangul::vowel_count)
        return hangul::Syllable{lead, vowel, 0}.code_point();
    if (unsigned tail = second - hangul::no_tail; tail > 0 && tail < hangul::tail_count) {
        std::optional syllable = hangul::Syllable::of(first);
        return syllable && syllable->tail == 0 ? first + tail : 0;
    }
    if (!record_of(Version::Current, second).ends_composition)
        return 0;
    const Composition* found = std::partition_point(compositions, std::end(compositions), [&](Composition known) {
        return std::pair{known.first, known.second} < std::pair{first, second};
    });
    return found != std::end(compositions) && found->first == first && found->second == second ? found->whole : 0;
}

void compose(std::u32string& text) {
    size_t kept = 0;
    CodePoint* starter = nullptr;
    unsigned last_rank = 0;
    for (CodePoint next : text) {
        unsigned rank = combining_class(next);
        bool reaches_starter = starter && (last_rank == 0 || last_rank < rank);
        if (CodePoint whole = reaches_starter ? composition_of(*starter, next) : 0) {
            *starter = whole;
            continue;
        }
        if (rank == 0)
            starter = &text[kept];
        text[kept++] = next;
        last_rank = rank;
    }
    text.resize(kept);
}

}  // namespace

const char* name_of(Version version) { return version == Version::Current ? current_version : "3.2.0"; }

Properties properties_of(Version version, CodePoint code_point) {
    const Record& record = record_of(version, code_point);
    auto if_present = [](int value) { return value < 0 ? std::nullopt : std::optional{value}; };
    return {.category = &words[record.category],
            .bidirectional = &words[record.bidirectional],
            .east_asian_width = &words[record.east_asian_width],
            .decomposition = &words[record.decomposition],
            .numeric = record.numeric < 0 ? std::nullopt : std::optional{numerics[record.numeric]},
            .decimal = if_present(record.decimal),
            .digit = if_present(record.digit),
            .combining = record.combining,
            .mirrored = record.mirrored};
}

Result<Ref<Str>> normalize(Thread& thread, Version version, NormalForm form, const Str& text) {
    constexpr size_t longest_decomposition = 18;
    if (text.is_ascii())
        return text;
    std::u32string normal;
    for (Index position = 0; position < text.length(); ++position) {
        if (normal.capacity() - normal.size() < longest_decomposition) {
            size_t capacity = 2 * normal.size() + text.length() + longest_decomposition;
            TRY(check_allocation(thread, capacity, sizeof(CodePoint)));
            normal.reserve(capacity);
        }
        append_decomposed(normal, version, form, text[position]);
    }
    order_marks(normal);
    if (form.is_composed)
        compose(normal);
    TextView result{normal.data(), static_cast<Index>(normal.size()), sizeof(CodePoint)};
    if (result.length == text.length() && result.has_at(0, text))
        return text;
    return make_str(thread, result);
}

}  // namespace pycore::unicodedata
