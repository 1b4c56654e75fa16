// Counts each instruction twice over: as it is stored, and as the form that it runs in.
#include <algorithm>
#include <map>

#include "pycore/opcode.h"
#include "report.h"
#include "session.h"

namespace pycore::profiler {
namespace {

// Counts numbered things, and how often each comes straight after another.
class Tally {
public:
    void count(size_t number) {
        ++at(singles, number);
        if (previous_ != none)
            ++at(at(pairs, previous_), number);
        previous_ = number;
    }
    void break_sequence() { previous_ = none; }

    std::vector<uint64_t> singles;
    std::vector<std::vector<uint64_t>> pairs;

private:
    static constexpr size_t none = SIZE_MAX;

    template <class T>
    static T& at(std::vector<T>& items, size_t position) {
        if (position >= items.size()) [[unlikely]]
            items.resize(position + 1);
        return items[position];
    }

    size_t previous_ = none;
};

// An opcode's own body, or one of its specialised forms.
struct Form {
    const Opcode* opcode;
    const Opcode* body;
    uint64_t misses = 0;

    bool is_specialised() const { return body != opcode; }
    std::string name() const { return std::string{body->name.view()}; }
};

// Keeps the rows with the highest counts. Ties go by name, so that reports are repeatable.
Table ranked(Table table, size_t count_column, size_t most_rows) {
    auto order = [&](const std::vector<Datum>& row) {
        std::string names;
        for (const Datum& datum : row)
            names += std::holds_alternative<std::string>(datum) ? std::get<std::string>(datum) + '\n' : "";
        return std::pair{~std::get<uint64_t>(row[count_column]), names};
    };
    std::ranges::sort(table.rows, {}, order);
    table.rows.resize(std::min(table.rows.size(), most_rows));
    return table;
}

class Counter : public Session {
public:
    explicit Counter(const ProfileOptions& options) : options_{options}, index_{options.includes_lib} {}

    Result<void> on_call(Thread& thread, Frame& frame) override {
        ++TRY(index_.record_of(thread, *frame.code))->calls;
        return {};
    }

    Result<void> on_return(Thread&, Frame&, Value) override { return leave_frame(); }
    Result<void> on_exception(Thread&, Frame&, Exception&) override { return leave_frame(); }

    Result<void> on_instruction(Thread& thread, Frame& frame, const Opcode& opcode, const Opcode* form) override {
        if (std::exchange(frame_, &frame) != &frame) {
            stored_.break_sequence();
            running_.break_sequence();
        }
        last_specialised_ = none;
        CodeRecord& record = *TRY(index_.record_of(thread, *frame.code));
        if (!record.is_watched)
            return {};
        CodeRecord::Instruction instruction = record.by_offset[frame.offset()];
        ++record.instructions;
        ++instructions_;
        executed_bytes_ += instruction.size;
        stored_.count(instruction.name);
        if (opcode.traits & IsMarker)
            return {};
        auto [place, is_new] = form_numbers_.try_emplace(form ? form : &opcode, forms_.size());
        if (is_new)
            forms_.push_back({&opcode, place->first});
        running_.count(place->second);
        if (form)
            last_specialised_ = place->second;
        return {};
    }

    void on_miss(Thread&) override {
        if (last_specialised_ != none)
            ++forms_[std::exchange(last_specialised_, none)].misses;
    }

    Result<std::string> finish(Thread& thread) override {
        std::vector<std::string> form_names;
        for (const Form& form : forms_)
            form_names.push_back(form.name());
        Report report{totals(thread),
                      {opcode_table(), pair_table("pairs", stored_, index_.names), cache_table(), form_table(),
                       pair_table("form_pairs", running_, form_names), function_table()}};
        return options_.as_json ? as_json(report) : as_text(report);
    }

private:
    static constexpr size_t none = SIZE_MAX;

    struct CacheCounts {
        uint64_t executed = 0;
        uint64_t hits = 0;
        uint64_t misses = 0;
    };

    Result<void> leave_frame() {
        frame_ = nullptr;
        return {};
    }

    Ratio share(uint64_t count) const { return {count, instructions_}; }

    // For each opcode that has run in a specialised form.
    std::map<std::string, CacheCounts> cache_counts() const {
        std::map<std::string, CacheCounts> by_opcode;
        for (size_t number = 0; const Form& form : forms_) {
            CacheCounts& counts = by_opcode[std::string{form.opcode->name.view()}];
            uint64_t executed = running_.singles[number++];
            counts.executed += executed;
            counts.hits += form.is_specialised() ? executed - form.misses : 0;
            counts.misses += form.misses;
        }
        std::erase_if(by_opcode, [](const auto& entry) { return entry.second.hits + entry.second.misses == 0; });
        return by_opcode;
    }

    std::vector<std::pair<std::string, Datum>> totals(Thread& thread) const {
        uint64_t functions = 0, calls = 0, code_bytes = 0, hits = 0, misses = 0;
        for (const auto& [code, record] : index_.records) {
            functions += record.is_watched;
            calls += record.is_watched ? record.calls : 0;
            code_bytes += record.by_offset.size();
        }
        for (const auto& [opcode, counts] : cache_counts()) {
            hits += counts.hits;
            misses += counts.misses;
        }
        return {{"opcode_set", active_opcodes(thread)->name},
                {"scope", options_.includes_lib ? "with Lib" : "without Lib"},
                {"instructions", instructions_},
                {"executed_bytes", executed_bytes_},
                {"code_bytes", code_bytes},
                {"functions", functions},
                {"calls", calls},
                {"cache_hits", hits},
                {"cache_misses", misses},
                {"hit_rate", Ratio{hits, hits + misses}}};
    }

    Table opcode_table() const {
        Table table{"opcodes", {"opcode", "count", "share"}};
        for (size_t number = 0; number < stored_.singles.size(); ++number) {
            if (uint64_t count = stored_.singles[number])
                table.rows.push_back({index_.names[number], count, share(count)});
        }
        return ranked(table, 1, options_.rows);
    }

    Table pair_table(const char* name, const Tally& tally, const std::vector<std::string>& names) const {
        Table table{name, {"first", "second", "count", "share"}};
        for (size_t first = 0; first < tally.pairs.size(); ++first) {
            for (size_t second = 0; second < tally.pairs[first].size(); ++second) {
                if (uint64_t count = tally.pairs[first][second])
                    table.rows.push_back({names[first], names[second], count, share(count)});
            }
        }
        return ranked(table, 2, options_.rows);
    }

    Table cache_table() const {
        Table table{"caches", {"opcode", "count", "hits", "misses", "unspecialised", "hit_rate"}};
        for (const auto& [opcode, counts] : cache_counts()) {
            auto [executed, hits, misses] = counts;
            table.rows.push_back(
                {opcode, executed, hits, misses, executed - hits - misses, Ratio{hits, hits + misses}});
        }
        return ranked(table, 1, options_.rows);
    }

    Table form_table() const {
        Table table{"forms", {"form", "opcode", "count", "share", "misses"}};
        for (size_t number = 0; const Form& form : forms_) {
            uint64_t count = running_.singles[number++];
            table.rows.push_back(
                {form.name(), std::string{form.opcode->name.view()}, count, share(count), form.misses});
        }
        return ranked(table, 2, options_.rows);
    }

    Table function_table() const {
        Table table{"functions", {"function", "instructions", "share", "calls", "code_bytes", "place"}};
        for (const auto& [code, record] : index_.records) {
            if (record.is_watched)
                table.rows.push_back({code->qualified_name->utf8(), record.instructions, share(record.instructions),
                                      record.calls, record.by_offset.size(),
                                      code->filename->utf8() + ":" + std::to_string(code->first_line)});
        }
        return ranked(table, 1, options_.rows);
    }

    ProfileOptions options_;
    CodeIndex index_;
    uint64_t instructions_ = 0;
    uint64_t executed_bytes_ = 0;
    Tally stored_;
    Tally running_;
    std::vector<Form> forms_;
    std::unordered_map<const Opcode*, size_t> form_numbers_;
    const Frame* frame_ = nullptr;  // Of the last instruction. A pair never spans two frames.
    size_t last_specialised_ = none;
};

}  // namespace

std::unique_ptr<Session> start_counting(const ProfileOptions& options) { return std::make_unique<Counter>(options); }

}  // namespace pycore::profiler
