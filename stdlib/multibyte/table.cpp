#include "table.h"

#include <algorithm>

namespace pycore::multibyte {
namespace {

struct Override {
    CodePoint code_point;
    uint32_t code;
};

struct Run {
    CodePoint first;
    uint32_t number;
    uint32_t count;
};

#include "multibyte_tables.h"

constexpr uint32_t gb18030_first_astral_number = 189000;
constexpr CodePoint first_astral = 0x10000;

}  // namespace

Cell Cell::next(uint8_t byte) const {
    const uint32_t* node = cells + value();
    uint32_t offset = byte - (node[0] & 0xff);
    if (offset < (node[0] >> 8 & 0x1ff))
        return {node[1 + offset]};
    return {static_cast<uint32_t>(Type::Illegal) << 24 | node[0] >> 24};
}

const Table* find_table(std::string_view name) {
    const Table* found = std::ranges::find(tables, name, &Table::name);
    return found == std::end(tables) ? nullptr : found;
}

Result<void> append_decoded(StrBuilder& output, Cell cell) {
    if (cell.type() == Cell::Type::Character)
        return output.append(CodePoint{cell.value()});
    TRY(output.append(pairs[cell.value()].first));
    return output.append(pairs[cell.value()].second);
}

const InverseTable& InverseTable::of(Thread& thread, const Table& table) {
    auto [entry, is_new] = thread.state<std::map<const Table*, InverseTable>>().try_emplace(&table);
    InverseTable& inverse = entry->second;
    if (!is_new)
        return inverse;
    Cell root{table.root};
    if (table.charsets.empty())
        inverse.add(root, {});
    for (uint8_t mark : table.charsets)
        inverse.add(root.next(mark), Code{}.followed_by(mark));
    for (uint32_t position = table.first_override; position < table.end_override; ++position)
        inverse.place_of(overrides[position].code_point) = {overrides[position].code};
    return inverse;
}

Code InverseTable::code_of(Pair pair) const {
    for (const auto& [known, code] : pairs_) {
        if (known.first == pair.first && known.second == pair.second)
            return code;
    }
    return {};
}

bool InverseTable::starts_pair(CodePoint code_point) const {
    return std::ranges::any_of(pairs_, [&](const auto& entry) { return entry.first.first == code_point; });
}

// Of several codes for one character, the first is kept.
void InverseTable::add(Cell cell, Code code) {
    if (cell.type() == Cell::Type::Node) {
        for (unsigned byte = 0; byte < 256; ++byte)
            add(cell.next(byte), code.followed_by(byte));
    } else if (cell.type() == Cell::Type::Pair) {
        pairs_.emplace_back(pairs[cell.value()], code);
    } else if (cell.type() == Cell::Type::Character && !code_of(cell.value())) {
        place_of(cell.value()) = code;
    }
}

Code& InverseTable::place_of(CodePoint code_point) {
    auto& page = pages_[code_point >> 8];
    if (!page)
        page = std::make_unique<Code[]>(256);
    return page[code_point & 0xff];
}

std::optional<uint32_t> gb18030_number_of(CodePoint code_point) {
    if (code_point >= first_astral)
        return code_point - first_astral + gb18030_first_astral_number;
    const Run* run = std::ranges::upper_bound(gb18030_runs, code_point, {}, &Run::first);
    if (run-- == gb18030_runs || code_point - run->first >= run->count)
        return std::nullopt;
    return run->number + (code_point - run->first);
}

std::optional<CodePoint> gb18030_code_point_of(uint32_t number) {
    if (number >= gb18030_first_astral_number) {
        CodePoint code_point = number - gb18030_first_astral_number + first_astral;
        return code_point <= 0x10ffff ? std::optional{code_point} : std::nullopt;
    }
    const Run* run = std::ranges::upper_bound(gb18030_runs, number, {}, &Run::number) - 1;
    return number - run->number < run->count ? std::optional<CodePoint>{run->first + (number - run->number)}
                                             : std::nullopt;
}

std::span<const uint8_t> hangul_letters(unsigned part) {
    const std::span<const uint8_t> parts[] = {hangul_initials, hangul_vowels, hangul_finals};
    return parts[part];
}

}  // namespace pycore::multibyte
