// GMP cannot be interrupted. So an operation that may take seconds runs on an OS thread of its own, with copies of its
// operands, while the Python thread waits and serves signals. One that Ctrl-C abandons runs to its end unseen.
#pragma once

#include <gmp.h>

#include <memory>

#include "pycore/thread.h"

namespace pycore {

struct LongOperation {
    using Step = void (*)(mpz_t* numbers);

    LongOperation();
    LongOperation(const LongOperation&) = delete;
    ~LongOperation();

    mpz_t numbers[3];  // The operands, which the step replaces with its results.
};

Result<std::shared_ptr<LongOperation>> run_interruptibly(Thread& thread, std::initializer_list<mpz_srcptr> operands,
                                                         LongOperation::Step step);

}  // namespace pycore
