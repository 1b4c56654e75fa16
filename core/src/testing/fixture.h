// For unit tests that need a running interpreter.
#pragma once

#include <gtest/gtest.h>

#include "pycore/embed.h"

namespace pycore {

class InterpreterTest : public testing::Test {
protected:
    // Starts the interpreter on first use, so a test can change `configuration` before.
    Thread& thread() {
        if (std::string problem; !interpreter && !(interpreter = Interpreter::create(configuration, problem))) {
            ADD_FAILURE() << problem;
            std::abort();
        }
        make_current(interpreter->main_thread());
        return interpreter->main_thread();
    }

    // The repr of an expression, or its error as "Type: message".
    std::string text_of(std::string_view expression) {
        Result<Owned> value = evaluate(thread(), expression);
        Result<Ref<Str>> text = value.ok() ? repr(thread(), value.value()) : Raised{};
        return text.ok() ? text.value()->utf8() : pending_error();
    }

    // The error of some statements, or an empty string.
    std::string error_of(std::string_view statements) {
        return execute(thread(), statements).ok() ? "" : pending_error();
    }

    Configuration configuration;
    std::unique_ptr<Interpreter> interpreter;

private:
    std::string pending_error() {
        Error error = take_error(thread());
        return error.type + ": " + error.message;
    }
};

}  // namespace pycore
