#include "importer/dump/cache.h"
#include "support/diagnostic.h"
#include "support/file.h"
#include "support/process.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Has a line "STAMP HASH NAME" for each file of its entry, and then "end". */
static const char manifest_name[] = "manifest";
static const char remedy[] = "set MIRC_CACHE to a writable folder with 200 MB free";

const char *cache_folder(void) {
    if (environment_value("MIRC_CACHE")) return path_absolute(environment_value("MIRC_CACHE"));
    if (environment_value("XDG_CACHE_HOME")) return format("%s/mirc", path_absolute(getenv("XDG_CACHE_HOME")));
    if (!environment_value("HOME")) fatal("there is no folder for the cache, since HOME is not set\nhelp: %s", remedy);
    return format("%s/.cache/mirc", path_absolute(getenv("HOME")));
}

bool cache_is_writable(const char *folder) { return folder_create(folder) && !access(folder, W_OK | X_OK); }

static _Noreturn void fail_to_write(const char *path) {
    fatal("cannot write the cache at `%s`: %s\nhelp: %s", path, strerror(errno), remedy);
}

void cache_write(const char *draft, const char *name, Text contents) {
    if (!file_try_write(format("%s/%s", draft, name), contents)) fail_to_write(path_folder(draft));
}

static bool hash_file(const char *path, uint64_t *hash) {
    Text contents;
    if (!file_try_read(path, &contents)) return false;
    *hash = text_hash(contents);
    file_release(contents);
    return true;
}

static void add_manifest_line(Buffer *manifest, uint64_t stamp, uint64_t hash, const char *name) {
    buffer_printf(manifest, "%016" PRIx64 " %016" PRIx64 " %s\n", stamp, hash, name);
}

/* A file is read only if its stamp has changed, as it also does when the cache is copied. */
bool cache_has(const char *entry) {
    const char *path = format("%s/%s", entry, manifest_name);
    Text manifest;
    if (!file_try_read(path, &manifest)) return false;
    Buffer renewed = {0};
    for (Text rest = manifest, line; !text_is(rest, "end\n");) {
        if (!text_next_line(&rest, &line)) return false;
        char *name = text_to_string(line);
        uint64_t recorded_stamp = strtoull(name, &name, 16), recorded_hash = strtoull(name, &name, 16), hash = 0;
        if (*name++ != ' ') return false;
        const char *file = format("%s/%s", entry, name);
        uint64_t stamp = file_stamp(file);
        if (stamp != recorded_stamp && (!hash_file(file, &hash) || hash != recorded_hash)) return false;
        add_manifest_line(&renewed, stamp, recorded_hash, name);
    }
    buffer_puts(&renewed, "end\n");
    if (!text_equal(buffer_text(&renewed), manifest)) file_try_write(path, buffer_text(&renewed));
    return true;
}

static void write_manifest(const char *draft) {
    Buffer manifest = {0};
    Strings names = folder_list(draft);
    vec_each (name, &names) {
        const char *path = format("%s/%s", draft, *name);
        uint64_t hash = 0;
        if (!hash_file(path, &hash)) fail_to_write(path);
        add_manifest_line(&manifest, file_stamp(path), hash, *name);
    }
    buffer_puts(&manifest, "end\n");
    cache_write(draft, manifest_name, buffer_text(&manifest));
}

/* The kernel drops the lock when its holder dies, so none is ever stale. */
static int lock_folder(const char *folder) {
    int lock = -1;
    if (cache_is_writable(folder)) lock = open(format("%s/lock", folder), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (lock < 0 || TEMP_FAILURE_RETRY(flock(lock, LOCK_EX))) fail_to_write(folder);
    return lock;
}

void cache_require(const char *entry, void (*fill)(const char *draft, void *context), void *context) {
    if (cache_has(entry)) return;
    const char *folder = path_folder(entry);
    int lock = lock_folder(folder);
    if (!cache_has(entry)) {
        /* Each run has a draft of its own, since the rustc of one that was killed may still be writing. */
        const char *drafts = format("%s/drafts", folder), *draft = format("%s/%d", drafts, (int)getpid());
        file_remove(drafts);
        if (!folder_create(draft)) fail_to_write(folder);
        fill(draft, context);
        write_manifest(draft);
        file_remove(entry);
        if (rename(draft, entry)) fail_to_write(entry);
    }
    close(lock);
}
