/* support/file.h - Whole files in and out, and paths. The path "-" is standard input or output. */
#ifndef MIRC_FILE_H
#define MIRC_FILE_H
#include "support/string_list.h"

/* A private copy of the bytes, followed by a NUL. Large files are mapped, so only what is touched costs. */
Text file_read(const char *path);
/* Returns false, with `errno` set, where `file_read` reports an error. */
bool file_try_read(const char *path, Text *contents);
bool file_try_read_descriptor(int descriptor, Text *contents);
/* Gives back the memory that reading `contents` took, which otherwise lasts until exit. */
void file_release(Text contents);
/* As `file_read`, without a byte-order mark and with CRLF read as LF. Refuses UTF-16. */
Text file_read_text(const char *path);

/* Replaces the file atomically: after a failure or a kill, it is the old one. Devices and pipes are just written. */
void file_write(const char *path, Text contents);
/* Returns false, with `errno` set, where `file_write` reports an error. */
bool file_try_write(const char *path, Text contents);
bool file_try_write_descriptor(int descriptor, Text contents);

bool file_exists(const char *path);
bool file_is_plain(const char *path);
/* Both exist, and are one file. */
bool file_is_same(const char *path, const char *other);
bool folder_exists(const char *path);
/* Changes when the file's size or date does. Zero if there is no such file. */
uint64_t file_stamp(const char *path);
/* The names in it that start with no dot, sorted. None if it cannot be read. */
Strings folder_list(const char *path);
/* Also makes the folders above it. Returns false, with `errno` set, on failure. */
bool folder_create(const char *path);
/* Removes a file, or a folder and all that it holds, as far as possible. */
void file_remove(const char *path);
/* A path ending in `name`, in a private folder that is removed at exit. */
const char *file_scratch_path(const char *name);

/* For "a/b.rs": "a", "b.rs", "b" and ".rs". The folder of a bare name is ".", and a missing extension is "". */
const char *path_folder(const char *path);
const char *path_name(const char *path);
const char *path_stem(const char *path);
const char *path_extension(const char *path);
/* `path` as seen from `folder`, which may be NULL. */
const char *path_join(const char *folder, const char *path);
const char *path_absolute(const char *path);
/* Absolute, with links resolved; NULL if there is no such file. */
const char *path_resolve(const char *path);
#endif
