#include "invocation.h"

#include <algorithm>

#include "pycore/suggestions.h"

namespace pycore::command {
namespace {

class WordReader {
public:
    WordReader(Words words, Invocation& invocation) : words_{words}, invocation_{invocation} {}

    Problem read_run() {
        Program& program = invocation_.program;
        while (program.form == Program::Form::Input && has_next() && peek().size() > 1 && peek()[0] == '-') {
            std::string_view word = next();
            if (word == "--")
                break;
            if (Problem problem = word.starts_with("--") ? read_long(word) : read_letters(word.substr(1)))
                return problem;
        }
        std::vector<std::string>& argv = options().argv;
        argv.assign(words_.begin(), words_.end());
        if (program.form != Program::Form::Input) {
            argv.insert(argv.begin(), program.form == Program::Form::Command ? "-c" : "-m");
        } else if (argv.empty()) {
            argv.emplace_back();
        } else if (argv.front() != "-") {
            program.form = Program::Form::File;
            program.text = argv.front();
        }
        return {};
    }

    Problem read_subcommand() {
        while (has_next()) {
            std::string_view word = next();
            if (word == "-h")
                invocation_.wants_help = true;
            else if (word == "-c" && has_next())
                invocation_.arguments.insert(invocation_.arguments.end(), {"-c", next()});
            else if (!word.starts_with("--"))
                invocation_.arguments.emplace_back(word);
            else if (Problem problem = read_long(word))
                return problem;
        }
        return {};
    }

private:
    static std::string_view name_of(std::string_view word) { return word.substr(0, word.find('=')).substr(2); }
    bool has_next() const { return !words_.empty(); }
    const std::string& peek() const { return words_.front(); }
    const std::string& next() { return std::exchange(words_, words_.subspan(1)).front(); }
    Options& options() { return invocation_.configuration.options; }

    std::vector<std::string_view> long_options() const {
        std::vector<std::string_view> names{"help", "version"};
        names.insert(names.end(), Variant::options().begin(), Variant::options().end());
        for (const OwnOption& option : invocation_.own_options)
            names.push_back(option.name);
        return names;
    }

    Problem read_long(std::string_view word) {
        if (word == "--version") {
            ++invocation_.wants_version;
            return {};
        }
        if (word.starts_with("--help")) {
            invocation_.wants_help = true;
            return {};
        }
        std::string_view name = name_of(word);
        auto own = std::ranges::find(invocation_.own_options, name, &OwnOption::name);
        bool is_own = own != invocation_.own_options.end();
        if (!is_own && !Variant::is_option(name))
            return "unknown option " + std::string{word} + suggestion_for(name, long_options(), "--");
        size_t equals = word.find('=');
        bool takes_value = !is_own || own->takes_value;
        if (!takes_value && equals != std::string_view::npos)
            return "--" + std::string{name} + " takes no value";
        if (takes_value && equals == std::string_view::npos && !has_next())
            return "Argument expected for the " + std::string{word} + " option";
        std::string_view value;
        if (takes_value)
            value = equals == std::string_view::npos ? next() : word.substr(equals + 1);
        if (!is_own)
            return invocation_.configuration.variant.choose(name, value);
        invocation_.own_choices[std::string{name}] = value;
        return {};
    }

    Problem read_letters(std::string_view letters) {
        for (; !letters.empty(); letters.remove_prefix(1)) {
            char letter = letters.front();
            if (std::string_view{"cmWX"}.find(letter) == std::string_view::npos) {
                if (!read_switch(letter))
                    return std::string{"Unknown option: -"} + letter;
            } else if (letters.size() == 1 && !has_next()) {
                return std::string{"Argument expected for the -"} + letter + " option";
            } else {
                read_valued(letter, letters.size() > 1 ? std::string{letters.substr(1)} : next());
                break;
            }
        }
        return {};
    }

    void read_valued(char letter, std::string value) {
        if (letter == 'W' || letter == 'X') {
            (letter == 'W' ? options().warning_filters : options().extras).push_back(std::move(value));
        } else {
            invocation_.program.form = letter == 'c' ? Program::Form::Command : Program::Form::Module;
            invocation_.program.text = std::move(value);
        }
    }

    bool read_switch(char letter) {
        Options& chosen = options();
        chosen.bytes_warning += letter == 'b';
        chosen.debug += letter == 'd';
        chosen.inspect += letter == 'i';
        chosen.interactive += letter == 'i';
        chosen.optimize += letter == 'O';
        chosen.quiet += letter == 'q';
        chosen.verbose += letter == 'v';
        chosen.isolated |= letter == 'I';
        chosen.ignore_environment |= letter == 'E' || letter == 'I';
        chosen.safe_path |= letter == 'P' || letter == 'I';
        chosen.uses_user_site &= letter != 's' && letter != 'I';
        chosen.imports_site &= letter != 'S';
        chosen.writes_bytecode &= letter != 'B';
        chosen.unbuffered |= letter == 'u';
        invocation_.program.skips_first_line |= letter == 'x';
        invocation_.wants_help |= letter == 'h' || letter == '?';
        invocation_.wants_random_hashes |= letter == 'R';
        invocation_.wants_version += letter == 'V';
        return std::string_view{"bdiOqvIEPsSBuxh?VRt"}.find(letter) != std::string_view::npos;
    }

    Words words_;
    Invocation& invocation_;
};

}  // namespace

Problem read_run_options(Words words, Invocation& invocation) { return WordReader{words, invocation}.read_run(); }

Problem read_subcommand_options(Words words, Invocation& invocation) {
    return WordReader{words, invocation}.read_subcommand();
}

}  // namespace pycore::command
