#include "pycore/long_operation.h"

#include <pthread.h>

#include <chrono>
#include <csignal>
#include <semaphore>

namespace pycore {
namespace {

struct Job : LongOperation {
    Step step = nullptr;
    std::binary_semaphore finished{0};
    std::shared_ptr<Job> self;  // The worker's share.
};

void* work(void* argument) {
    std::shared_ptr<Job> job = std::move(static_cast<Job*>(argument)->self);
    job->step(job->numbers);
    job->finished.release();
    return nullptr;
}

bool start_worker(Job& job) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t worker{};
    bool has_started = pthread_create(&worker, nullptr, work, &job) == 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return has_started && pthread_detach(worker) == 0;
}

}  // namespace

LongOperation::LongOperation() { mpz_inits(numbers[0], numbers[1], numbers[2], nullptr); }
LongOperation::~LongOperation() { mpz_clears(numbers[0], numbers[1], numbers[2], nullptr); }

Result<std::shared_ptr<LongOperation>> run_interruptibly(Thread& thread, std::initializer_list<mpz_srcptr> operands,
                                                         LongOperation::Step step) {
    auto job = std::make_shared<Job>();
    for (size_t position = 0; mpz_srcptr operand : operands)
        mpz_set(job->numbers[position++], operand);
    job->step = step;
    job->self = job;
    if (!start_worker(*job))
        work(job.get());
    while (!job->finished.try_acquire_for(std::chrono::milliseconds{20}))
        TRY(thread.poll());
    return job;
}

}  // namespace pycore
