#include "support/file.h"
#include "support/arena.h"
#include "support/diagnostic.h"
#include "support/map.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALLEST_MAPPED_FILE = 64 << 10, LONGEST_STREAM = 1 << 30, OPEN_FOLDER_LIMIT = 16 };

static bool is_standard_stream(const char *path) { return !strcmp(path, "-"); }

/* The file is mapped over a reservation one byte longer, which supplies the NUL. */
static bool map_file(int descriptor, size_t size, Text *contents) {
    char *pages = mmap(NULL, size + 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED ||
        mmap(pages, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, descriptor, 0) == MAP_FAILED)
        return false;
    *contents = (Text){pages, size};
    return true;
}

static bool read_to_end(int descriptor, Text *contents) {
    Buffer bytes = {0};
    char chunk[SMALLEST_MAPPED_FILE];
    for (ssize_t length; (length = TEMP_FAILURE_RETRY(read(descriptor, chunk, sizeof chunk)));) {
        if (length < 0) return false;
        if (bytes.length > LONGEST_STREAM) {
            errno = EFBIG;
            return false;
        }
        buffer_add(&bytes, chunk, (size_t)length);
    }
    *contents = buffer_text(&bytes);
    return true;
}

bool file_try_read_descriptor(int descriptor, Text *contents) {
    struct stat status;
    if (fstat(descriptor, &status)) return false;
    if (S_ISREG(status.st_mode) && status.st_size >= SMALLEST_MAPPED_FILE)
        return map_file(descriptor, (size_t)status.st_size, contents);
    return read_to_end(descriptor, contents);
}

bool file_try_read(const char *path, Text *contents) {
    if (is_standard_stream(path)) return read_to_end(STDIN_FILENO, contents);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    bool was_read = file_try_read_descriptor(descriptor, contents);
    close(descriptor);
    return was_read;
}

void file_release(Text contents) {
    size_t page = (size_t)getpagesize();
    if ((uintptr_t)contents.start % page == 0)
        madvise((void *)contents.start, contents.length / page * page, MADV_DONTNEED);
}

Text file_read(const char *path) {
    Text contents;
    if (!file_try_read(path, &contents)) fatal("cannot read `%s`: %s", path, strerror(errno));
    return contents;
}

static Text without_carriage_returns(Text text) {
    if (!memchr(text.start, '\r', text.length)) return text;
    char *kept = arena_alloc(text.length + 1);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++)
        if (text.start[i] != '\r' || text.start[i + 1] != '\n') kept[length++] = text.start[i];
    return (Text){kept, length};
}

Text file_read_text(const char *path) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    Text text = file_read(path);
    if (text_starts_with(text, "\xff\xfe") || text_starts_with(text, "\xfe\xff"))
        fatal("`%s` is encoded as UTF-16\nhelp: save it as UTF-8", path);
    if (!memchr(text.start, '\n', text.length) && memchr(text.start, '\r', text.length))
        fatal("the lines of `%s` end in a carriage return alone\nhelp: save it with LF or CRLF line ends", path);
    if (text_starts_with(text, byte_order_mark))
        text = text_between(text.start + strlen(byte_order_mark), text.start + text.length);
    return without_carriage_returns(text);
}

bool file_try_write_descriptor(int descriptor, Text contents) {
    for (size_t done = 0; done < contents.length;) {
        ssize_t length = TEMP_FAILURE_RETRY(write(descriptor, contents.start + done, contents.length - done));
        if (length < 0) return false;
        done += (size_t)length;
    }
    return true;
}

static bool write_in_place(const char *path, int flags, mode_t mode, Text contents) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, mode);
    if (descriptor < 0) return false;
    bool was_written = file_try_write_descriptor(descriptor, contents);
    return !close(descriptor) && was_written;
}

/* The draft has no name until it is whole, so a kill leaves nothing behind. Not every file system can do that. */
static bool write_unnamed_draft(const char *draft, mode_t mode, Text contents) {
    int descriptor = open(path_folder(draft), O_WRONLY | O_CLOEXEC | O_TMPFILE, mode);
    if (descriptor < 0) return false;
    bool was_written = file_try_write_descriptor(descriptor, contents) &&
                       !linkat(AT_FDCWD, format("/proc/self/fd/%d", descriptor), AT_FDCWD, draft, AT_SYMLINK_FOLLOW);
    return !close(descriptor) && was_written;
}

bool file_try_write(const char *path, Text contents) {
    if (is_standard_stream(path)) return !fflush(stdout) && file_try_write_descriptor(STDOUT_FILENO, contents);
    struct stat old;
    bool exists = !stat(path, &old);
    if (exists && !S_ISREG(old.st_mode)) return write_in_place(path, 0, 0, contents);
    const char *resolved = exists ? path_resolve(path) : path;
    if (!resolved) return write_in_place(path, O_APPEND, 0, contents); /* /dev/stdout, when that has no name */

    mode_t mode = exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
    const char *draft = format("%s/.mirc-%d.tmp", path_folder(resolved), (int)gettid());
    if ((write_unnamed_draft(draft, mode, contents) || write_in_place(draft, O_CREAT | O_TRUNC, mode, contents)) &&
        !rename(draft, resolved))
        return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

void file_write(const char *path, Text contents) {
    if (!file_try_write(path, contents)) fatal("cannot write `%s`: %s", path, strerror(errno));
}

bool file_exists(const char *path) { return !access(path, F_OK); }

bool file_is_plain(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

bool file_is_same(const char *path, const char *other) {
    struct stat first, second;
    return !stat(path, &first) && !stat(other, &second) && first.st_ino == second.st_ino &&
           first.st_dev == second.st_dev;
}

bool folder_exists(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

uint64_t file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status)) return 0;
    return hash_mix(hash_mix((uint64_t)status.st_size, (uint64_t)status.st_mtim.tv_sec),
                    (uint64_t)status.st_mtim.tv_nsec);
}

Strings folder_list(const char *path) {
    Strings names = {0};
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.') vec_push(&names, format("%s", entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    return names;
}

bool folder_create(const char *path) {
    if (!mkdir(path, ACCESSPERMS) || errno == EEXIST) return true;
    const char *above = path_folder(path);
    return errno == ENOENT && strcmp(above, path) != 0 && folder_create(above) &&
           (!mkdir(path, ACCESSPERMS) || errno == EEXIST);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    remove(path);
    return 0;
}

void file_remove(const char *path) { nftw(path, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS); }

static char *scratch_folder;
static pid_t scratch_owner;

static void remove_scratch_folder(void) {
    if (getpid() == scratch_owner) file_remove(scratch_folder);
}

static void create_scratch_folder(void) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = P_tmpdir;
    scratch_folder = mkdtemp(format("%s/mirc-XXXXXX", path_absolute(parent)));
    if (!scratch_folder)
        fatal("cannot create a folder in `%s`: %s\nhelp: set TMPDIR to a writable folder", parent, strerror(errno));
    scratch_owner = getpid();
    atexit(remove_scratch_folder);
    at_quick_exit(remove_scratch_folder);
}

const char *file_scratch_path(const char *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_scratch_folder);
    return format("%s/%s", scratch_folder, name);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(const char *path) {
    const char *name = path_name(path);
    if (name == path) return ".";
    return name == path + 1 ? "/" : text_to_string(text_between(path, name - 1));
}

const char *path_extension(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

const char *path_stem(const char *path) { return text_to_string(text_between(path_name(path), path_extension(path))); }

const char *path_join(const char *folder, const char *path) {
    if (*path == '/' || !folder || !strcmp(folder, ".")) return path;
    return format("%s%s%s", folder, text_ends_with(text_of(folder), "/") ? "" : "/", path);
}

const char *path_absolute(const char *path) { return *path == '/' ? path : path_join(path_resolve("."), path); }

const char *path_resolve(const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? format("%s", resolved) : NULL;
}
