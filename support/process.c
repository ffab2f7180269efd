#include "support/process.h"
#include "support/diagnostic.h"
#include "support/file.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RESULT_DESCRIPTOR = 3, PIPE_SIZE = 1 << 20 };

static int memory_file(Text contents) {
    int descriptor = memfd_create("mirc", MFD_CLOEXEC);
    if (descriptor < 0 || !file_try_write_descriptor(descriptor, contents) || lseek(descriptor, 0, SEEK_SET))
        fatal("cannot create a file in memory: %s", strerror(errno));
    return descriptor;
}

static Text take_memory_file(int descriptor) {
    Text contents;
    if (lseek(descriptor, 0, SEEK_SET) || !file_try_read_descriptor(descriptor, &contents))
        fatal("cannot read a child process's output: %s", strerror(errno));
    close(descriptor);
    return contents;
}

static bool changes_variable(const Strings *changes, const char *assignment) {
    size_t length = strcspn(assignment, "=");
    vec_each (change, changes) {
        if (strcspn(*change, "=") == length && !memcmp(*change, assignment, length)) return true;
    }
    return false;
}

static char *const *null_terminated(const Strings *strings) {
    Strings copy = {0};
    strings_append(&copy, strings);
    vec_push(&copy, NULL);
    return (char *const *)copy.items;
}

static char *const *changed_environment(const Strings *changes) {
    Strings assignments = {0};
    for (char **assignment = environ; *assignment; assignment++)
        if (!changes_variable(changes, *assignment)) vec_push(&assignments, *assignment);
    vec_each (change, changes) {
        if (strchr(*change, '=')) vec_push(&assignments, *change);
    }
    return null_terminated(&assignments);
}

/* The descriptors that a child gets. */
typedef struct {
    int input, output, errors, result;
} Streams;

/* The child holds the result's pipe by name only. So closing the file ends it, and if we die, writing fails. */
static Process open_pipes(Streams *streams) {
    int result[2], errors[2];
    if (pipe2(result, O_CLOEXEC) || pipe2(errors, O_CLOEXEC) ||
        (streams->result = open(format("/proc/self/fd/%d", result[0]), O_PATH | O_CLOEXEC)) < 0)
        fatal("cannot create a pipe: %s", strerror(errno));
    fcntl(result[0], F_SETPIPE_SZ, PIPE_SIZE);
    streams->output = streams->errors = errors[1];
    return (Process){.output = result[0], .errors = errors[0], .ends_early = true, .idle_writer = result[1]};
}

static Process open_memory_files(Streams *streams) {
    streams->output = memory_file((Text){0});
    streams->errors = memory_file((Text){0});
    return (Process){.output = streams->output, .errors = streams->errors};
}

Process process_start(const Command *command) {
    Streams streams = {.input = memory_file(command->input)};
    Process process = command->ends_early ? open_pipes(&streams) : open_memory_files(&streams);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, streams.input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, streams.output, STDOUT_FILENO);
    if (!command->shares_errors) posix_spawn_file_actions_adddup2(&actions, streams.errors, STDERR_FILENO);
    if (command->ends_early) posix_spawn_file_actions_adddup2(&actions, streams.result, RESULT_DESCRIPTOR);
    if (command->folder) posix_spawn_file_actions_addchdir_np(&actions, command->folder);
    const char *program = command->arguments.items[0];
    process.start_error = posix_spawnp(&process.id, program, &actions, NULL, null_terminated(&command->arguments),
                                       changed_environment(&command->environment));
    posix_spawn_file_actions_destroy(&actions);
    if (process.start_error)
        file_try_write_descriptor(streams.errors,
                                  text_of(format("cannot run `%s`: %s\n", program, strerror(process.start_error))));
    close(streams.input);
    if (command->ends_early) {
        close(streams.errors);
        close(streams.result);
    }
    return process;
}

static int wait_for(Process process) {
    if (process.start_error) return PROCESS_NOT_STARTED;
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(process.id, &status, 0)) < 0)
        fatal("cannot wait for a child process: %s", strerror(errno));
    return WIFEXITED(status) ? WEXITSTATUS(status) : PROCESS_SIGNALLED + WTERMSIG(status);
}

/* Reads what has come, and closes the pipe at its end. */
static void drain(struct pollfd *pipe, Buffer *into) {
    char chunk[1 << 16];
    ssize_t length = TEMP_FAILURE_RETRY(read(pipe->fd, chunk, sizeof chunk));
    if (length < 0) fatal("cannot read a child process's output: %s", strerror(errno));
    buffer_add(into, chunk, (size_t)length);
    if (length) return;
    close(pipe->fd);
    pipe->fd = -1;
}

static ProcessResult finish_early(Process process) {
    struct pollfd pipes[] = {{.fd = process.output, .events = POLLIN}, {.fd = process.errors, .events = POLLIN}};
    Buffer output = {0}, errors = {0};
    while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
        /* One that had to wait for room in the pipe may have been killed meanwhile. */
        bool seems_done = pipes[0].fd < 0 && !errors.length && output.length < PIPE_SIZE / 2;
        int ready = (int)TEMP_FAILURE_RETRY(poll(pipes, COUNT_OF(pipes), seems_done ? 0 : -1));
        if (ready < 0) fatal("cannot wait for a child process: %s", strerror(errno));
        if (!ready) {
            close(pipes[1].fd);
            return (ProcessResult){0, buffer_text(&output), text_of("")};
        }
        if (pipes[0].revents) drain(&pipes[0], &output);
        if (pipes[1].revents) drain(&pipes[1], &errors);
        if (process.idle_writer >= 0 && (output.length || pipes[1].fd < 0)) {
            close(process.idle_writer);
            process.idle_writer = -1;
        }
    }
    return (ProcessResult){wait_for(process), buffer_text(&output), buffer_text(&errors)};
}

ProcessResult process_finish(Process process) {
    if (process.ends_early) return finish_early(process);
    ProcessResult result = {.status = wait_for(process)};
    result.output = take_memory_file(process.output);
    result.errors = take_memory_file(process.errors);
    return result;
}

ProcessResult process_run(const Command *command) { return process_finish(process_start(command)); }

void process_replace(const Command *command) {
    const char *program = command->arguments.items[0];
    execvpe(program, null_terminated(&command->arguments), changed_environment(&command->environment));
    fatal("cannot run `%s`: %s", program, strerror(errno));
}

int process_run_copy(void (*work)(void *context), void *context) {
    fflush(NULL);
    Process copy = {.id = fork()};
    if (copy.id < 0) fatal("cannot start a process: %s", strerror(errno));
    if (copy.id) return wait_for(copy);
    work(context);
    _exit(EXIT_SUCCESS);
}

const char *environment_value(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *program_find(const char *name) {
    for (const char *folders = getenv("PATH"); folders && *folders;) {
        const char *end = strchrnul(folders, ':');
        const char *path =
            end == folders ? format("./%s", name) : format("%.*s/%s", (int)(end - folders), folders, name);
        if (file_is_plain(path) && !access(path, X_OK)) return path;
        folders = *end ? end + 1 : end;
    }
    return NULL;
}

Process process_start_copy(Text (*work)(void *context), void *context) {
    fflush(NULL);
    Process copy = {.output = memory_file((Text){0}), .errors = memory_file((Text){0})};
    copy.id = fork();
    if (copy.id < 0) fatal("cannot start a process: %s", strerror(errno));
    if (copy.id) return copy;
    dup2(copy.errors, STDERR_FILENO);
    _exit(file_try_write_descriptor(copy.output, work(context)) ? EXIT_SUCCESS : EXIT_FAILURE);
}

unsigned core_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}
