#include "scout.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "pycore/interpreter.h"
#include "pycore/thread.h"
#include "re2_syntax.h"

namespace pycore::sre {
namespace {

// A pattern gets an automaton once it has wasted about as long as loading RE2 and building one take.
constexpr Index steps_worth_an_automaton = 200'000;

Alphabet latin1_alphabet() {
    Alphabet alphabet;
    std::iota(alphabet.begin(), alphabet.end(), 0);
    return alphabet;
}

// Null if RE2 is not installed.
Result<const LinearEngine*> linear_engine(Thread& thread) {
    struct Known {
        const LinearEngine* engine = nullptr;
        bool was_sought = false;
    };
    Known& known = thread.state<Known>();
    if (std::exchange(known.was_sought, true))
        return known.engine;
    if (load_plugin(thread, "regex", "re2").failed() && !thread.catch_exception(Exc::ImportError))
        return Raised{};
    for (const void* offer : offers_of(thread, LinearEngine::interface))
        known.engine = static_cast<const LinearEngine*>(offer);
    return known.engine;
}

// Gives one byte to all the characters that a program cannot tell apart, as they turn up. A word character gets the
// byte of an ASCII one, and a newline its own, so RE2's anchors mean what the program's do.
class Classifier {
public:
    Classifier(const Program& program, Category word) : program_{program}, word_{word} {
        for (const Instruction& instruction : program.instructions) {
            if (instruction.op == Op::Character)
                literals_.push_back(instruction.operand);
        }
        std::ranges::sort(literals_);
        alphabet_.fill('\n');
        is_taken_.set('\n');
        bytes_by_character_.assign(256, unknown);
        bytes_by_character_['\n'] = '\n';
    }

    const Alphabet& alphabet() const { return alphabet_; }
    size_t class_count() const { return is_taken_.count(); }

    // Gives false if the bytes run out.
    template <class Unit>
    bool convert(std::span<const Unit> text, char* out) {
        for (CodePoint character : text) {
            if (character >= bytes_by_character_.size() || bytes_by_character_[character] == unknown) [[unlikely]] {
                if (!classify(character))
                    return false;
            }
            *out++ = static_cast<char>(bytes_by_character_[character]);
        }
        return true;
    }

private:
    static constexpr int16_t unknown = -1;

    bool classify(CodePoint character) {
        bool is_word = is_in_category(character, word_);
        std::string answers{static_cast<char>(is_word)};
        for (const CharacterTest& test : program_.tests)
            answers += static_cast<char>(test(character));
        if (std::ranges::binary_search(literals_, character))
            answers += std::to_string(character);
        int16_t& byte = bytes_by_answers_.try_emplace(answers, unknown).first->second;
        for (int16_t spare = 0; byte == unknown && spare < 256; ++spare) {
            if (!is_taken_[spare] && is_in_category(spare, Category::AsciiWord) == is_word) {
                is_taken_.set(spare);
                alphabet_[spare] = character;
                byte = spare;
            }
        }
        if (character >= bytes_by_character_.size())
            bytes_by_character_.resize(size_t{character} + 1, unknown);
        bytes_by_character_[character] = byte;
        return byte != unknown;
    }

    const Program& program_;
    Category word_;
    std::vector<CodePoint> literals_;
    Alphabet alphabet_;
    std::bitset<256> is_taken_;
    std::map<std::string, int16_t> bytes_by_answers_;
    std::vector<int16_t> bytes_by_character_;
};

}  // namespace

// What scouts have built for one program.
struct Automata {
    explicit Automata(const Program& program) : source{to_re2_syntax(program, latin1_alphabet())} {}

    bool can_read_in_place(TextView text) const {
        return text.width == 1 && (text.is_ascii || source->word != Category::UnicodeWord);
    }

    std::optional<Re2Source> source;  // Over Latin-1. Empty once RE2 has refused the program.
    std::shared_ptr<const Automaton> for_latin1;
    std::optional<Classifier> classifier;
    std::shared_ptr<const Automaton> for_classes;  // Rebuilt when the classifier has met a new class.
    size_t class_count = 0;
};

namespace {

Automata& automata_of(const Program& program) {
    if (!program.automata)
        program.automata = std::make_shared<Automata>(program);
    return *program.automata;
}

}  // namespace

Result<const Automaton*> Scout::prepare(Thread& thread, Index from, bool may_convert) {
    if (automaton_ || has_given_up_)
        return automaton_.get();
    Automata& automata = automata_of(program_);
    if (automata.source && !may_convert && !automata.can_read_in_place(text_))
        return automaton_.get();
    has_given_up_ = true;
    const LinearEngine* engine = automata.source ? TRY(linear_engine(thread)) : nullptr;
    if (!engine)
        return automaton_.get();

    if (automata.can_read_in_place(text_)) {
        if (!automata.for_latin1)
            automata.for_latin1 = engine->compile(automata.source->text);
        bytes_ = {text_.units<char>(), static_cast<size_t>(text_.length)};
        automaton_ = automata.for_latin1;
    } else {
        if (!automata.classifier)
            automata.classifier.emplace(program_, automata.source->word.value_or(Category::AsciiWord));
        Classifier& classifier = *automata.classifier;
        offset_ = std::max<Index>(from - 1, 0);  // Anchors look one character back.
        auto length = static_cast<size_t>(text_.length - offset_);
        converted_.reset(new (std::nothrow) char[length]);
        auto convert = [&](const auto* units) {
            return classifier.convert(std::span{units + offset_, length}, converted_.get());
        };
        if (!converted_ || !text_.visit(convert))
            return automaton_.get();
        if (std::exchange(automata.class_count, classifier.class_count()) != classifier.class_count())
            automata.for_classes = engine->compile(to_re2_syntax(program_, classifier.alphabet())->text);
        bytes_ = {converted_.get(), length};
        automaton_ = automata.for_classes;
    }
    if (!automaton_)
        automata.source.reset();
    return automaton_.get();
}

Result<Index> Scout::next_start(Thread& thread, Index from, Index wasted) {
    wasted_ += wasted;
    program_.wasted_steps += wasted;
    if (program_.wasted_steps < steps_worth_an_automaton)
        return from;
    // A wider pattern could read far more of the text than the matcher would, at every call.
    if (const auto& source = automata_of(program_).source; !source || !source->is_exact)
        return from;
    // A conversion waits until this subject has cost as much, so that calls with a moving `pos` stay linear.
    const Automaton* automaton = TRY(prepare(thread, from, wasted_ >= text_.length - from));
    if (!automaton)
        return from;
    std::optional<size_t> start = automaton->first_start(bytes_, from - offset_);
    return start ? offset_ + static_cast<Index>(*start) : text_.length + 1;
}

Result<bool> Scout::may_match(Thread& thread, Index from, Automaton::Anchoring anchoring) {
    const Automaton* automaton = TRY(prepare(thread, from, true));
    return !automaton || automaton->has_match(bytes_, from - offset_, anchoring);
}

}  // namespace pycore::sre
