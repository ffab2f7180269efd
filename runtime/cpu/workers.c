#include "runtime/cpu/workers.h"
#include "runtime/cpu/barrier.h"
#include "runtime/cpu/memory.h"
#include "runtime/cpu/warp.h"
#include "runtime/cpu/watch.h"
#include "support/process.h"
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATH_SIZE = 1024, MESSAGE_SIZE = 3000, SIGNAL_STACK_SIZE = 256 << 10, PATROL_NANOSECONDS = 10 * 1000 * 1000 };
/* After a failure, earlier blocks get this long to fail too, so that the same one is reported each time. */
static const double grace_seconds = 0.25;

typedef struct {
    _Alignas(64) _Atomic uint64_t block;
    pid_t process; /* zero once it has ended */
    double started, ended;
    uint32_t line, column;
    char file[PATH_SIZE], message[MESSAGE_SIZE]; /* of its failure */
} Worker;

/* Shared by mirc and its workers. */
typedef struct {
    _Atomic uint64_t next_block;
    atomic_bool is_spinning;
    Worker workers[WORKER_LIMIT];
} Crew;

static Crew *crew;
static Worker *self;

unsigned worker_number(void) { return (unsigned)(self - crew->workers); }

void worker_fail_at(Location at, const char *message) {
    self->line = at.line;
    self->column = at.column;
    snprintf(self->file, sizeof self->file, "%s", at.file ? at.file : "");
    snprintf(self->message, sizeof self->message, "thread %s of block %s %s", position_text(registers.thread.position),
             position_text(registers.block), message);
    _exit(EXIT_INPUT_ERROR);
}

void worker_fail(const char *pattern, ...) {
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, pattern);
    buffer_vprintf(&message, pattern, arguments);
    va_end(arguments);
    worker_fail_at(watch_location(registers.thread.site), buffer_string(&message));
}

void worker_note_spinning(void) {
    atomic_store(&crew->is_spinning, true);
    sched_yield();
}

static void report_fault(int number, siginfo_t *fault, void *context __attribute__((unused))) {
    uintptr_t address = (uintptr_t)fault->si_addr;
    if (number != SIGSEGV) worker_fail("crashed: %s", strsignal(number));
    size_t stack_size = thread_overflowed_stack(address);
    if (stack_size)
        worker_fail("overflowed its stack of %zu bytes\nhelp: if the recursion has an end, give a larger --stack-size",
                    stack_size);
    worker_fail("%s %s", watch_access(registers.thread.site), memory_describe_fault(address));
}

static void catch_faults(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
    sigaltstack(&(stack_t){.ss_sp = arena_alloc(SIGNAL_STACK_SIZE), .ss_size = SIGNAL_STACK_SIZE}, NULL);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i], &(struct sigaction){.sa_sigaction = report_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
                  NULL);
}

static void run_block(void) {
    for (uint32_t waiting = threads_run(); waiting; waiting = threads_resume()) {
        if (warps_converge()) continue;
        warps_fail();
        barrier_fail();
    }
}

static _Noreturn void work(const Launch *launch, KernelCall call, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_INPUT_ERROR);
    catch_faults();
    threads_prepare(launch, call);
    self->started = seconds_now();
    for (uint64_t block; (block = atomic_fetch_add(&crew->next_block, 1)) < dimensions_volume(launch->grid);) {
        atomic_store_explicit(&self->block, block, memory_order_relaxed);
        registers.block = position_in(launch->grid, block);
        run_block();
        self->ended = seconds_now();
    }
    _exit(0);
}

typedef struct {
    const Launch *launch;
    KernelCall call;
    unsigned hired, living;
    const Worker *failed; /* in the earliest block */
    double deadline;
} Supervisor;

static void hire(Supervisor *supervisor, unsigned count) {
    pid_t parent = getpid();
    for (; count && supervisor->hired < WORKER_LIMIT; count--) {
        if (atomic_load(&crew->next_block) >= dimensions_volume(supervisor->launch->grid)) return;
        self = &crew->workers[supervisor->hired];
        pid_t process = fork();
        if (process == 0) work(supervisor->launch, supervisor->call, parent);
        if (process < 0 && !supervisor->hired) fatal("the CPU device cannot start a process: %s", strerror(errno));
        if (process < 0) return;
        self->process = process;
        supervisor->hired++;
        supervisor->living++;
    }
}

static void look_after(Supervisor *supervisor, Worker *worker) {
    const Worker *failed = supervisor->failed;
    bool is_dismissed = failed && (worker->block > failed->block || seconds_now() > supervisor->deadline);
    if (is_dismissed) kill(worker->process, SIGKILL);
    int status = 0;
    if (waitpid(worker->process, &status, is_dismissed ? 0 : WNOHANG) == 0) return;
    worker->process = 0;
    supervisor->living--;
    if (is_dismissed || (!status && !*worker->message)) return;
    if (!*worker->message)
        snprintf(worker->message, sizeof worker->message, "a process of the CPU device was ended: %s",
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    atomic_store(&crew->next_block, dimensions_volume(supervisor->launch->grid));
    supervisor->failed = worker;
    if (!failed) supervisor->deadline = seconds_now() + grace_seconds;
}

static void supervise(Supervisor *supervisor, const sigset_t *child_signal) {
    uint64_t blocks = dimensions_volume(supervisor->launch->grid), taken = 0;
    hire(supervisor, blocks < core_count() ? (unsigned)blocks : core_count());
    for (;;) {
        for (Worker *worker = crew->workers; worker < crew->workers + supervisor->hired; worker++)
            if (worker->process) look_after(supervisor, worker);
        if (!supervisor->living) return;
        sigtimedwait(child_signal, NULL, &(struct timespec){.tv_nsec = PATROL_NANOSECONDS});
        /* Blocks that wait for each other need as many places to run as a GPU would give them. */
        if (atomic_exchange(&crew->is_spinning, false) && taken == crew->next_block)
            hire(supervisor, supervisor->hired / 4 + 1);
        taken = crew->next_block;
    }
}

static double working_seconds(unsigned hired) {
    double first = seconds_now(), last = 0;
    for (const Worker *worker = crew->workers; worker < crew->workers + hired; worker++) {
        if (worker->started < first) first = worker->started;
        if (worker->ended > last) last = worker->ended;
    }
    return last - first;
}

double workers_run(const Launch *launch, KernelCall call) {
    crew = memory_map_pages(sizeof *crew, SEEN_BY_GRID);
    if (!crew) fatal("out of memory");
    sigset_t child_signal, blocked;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, &blocked);
    Supervisor supervisor = {.launch = launch, .call = call};
    supervise(&supervisor, &child_signal);
    sigprocmask(SIG_SETMASK, &blocked, NULL);

    const Worker *failed = supervisor.failed;
    if (failed)
        fatal_at((Location){*failed->file ? failed->file : NULL, failed->line, failed->column}, "%s", failed->message);
    double seconds = working_seconds(supervisor.hired);
    munmap(crew, sizeof *crew);
    return seconds;
}
