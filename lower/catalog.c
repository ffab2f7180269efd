/* lower/catalog.c - Finding rows. A search skims the names in the YAML and parses only the entries that can match. */
#include "lower/catalog_row.h"
#include "support/embedded.h"
#include "support/file.h"
#include "support/map.h"
#include <pthread.h>
#include <string.h>

#define FOLDER "runtime/catalog/"
#define ENTRY_START "\n- name: "

static Map known_rows;
static pthread_mutex_t known_rows_lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct {
    const char *name;
    const Row *row; /* NULL if there is none */
} KnownRow;

static bool has_name(const void *known, const void *name) { return strcmp(((const KnownRow *)known)->name, name) == 0; }

static const KnownRow *recall(const char *name) {
    pthread_mutex_lock(&known_rows_lock);
    const KnownRow *known = map_find_hashed(&known_rows, text_hash(text_of(name)), name, has_name);
    pthread_mutex_unlock(&known_rows_lock);
    return known;
}

static void remember(const char *name, const Row *row) {
    KnownRow *known = NEW(KnownRow);
    *known = (KnownRow){format("%s", name), row};
    pthread_mutex_lock(&known_rows_lock);
    map_add_hashed(&known_rows, text_hash(text_of(name)), known);
    pthread_mutex_unlock(&known_rows_lock);
}

void catalog_add_file(const char *path) {
    Rows rows = rows_read(file_read_text(path), path, NULL);
    vec_each (row, &rows) {
        const KnownRow *earlier = recall((*row)->name);
        if (earlier)
            fatal_at((*row)->at, "there are two rows named `%s`\nnote: the other is at %s:%u", (*row)->name,
                     earlier->row->at.file, earlier->row->at.line);
        remember((*row)->name, *row);
    }
}

/* Whether a pattern such as `atomic_<update>_u32`, which ends with its line, can spell `name`. */
static bool can_spell(const char *pattern, const char *name) {
    for (; *pattern != '<'; pattern++, name++) {
        if (*pattern == '\n') return !*name;
        if (*pattern != *name) return false;
    }
    pattern = strchr(pattern, '>') + 1;
    while (!can_spell(pattern, name))
        if (!*name++) return false;
    return true;
}

/* Parsing costs far more than skimming, and a pattern that is all variables can spell anything. */
static bool mentions_first_word(Text entry, const char *pattern, const char *name) {
    return *pattern != '<' || memmem(entry.start, entry.length, name, strcspn(name, "_"));
}

static Rows read_shipped(Text yaml, const char *only) {
    Rows rows = rows_read(yaml, NULL, only);
    vec_each (row, &rows) {
        (*row)->is_shipped = true;
    }
    return rows;
}

static const Row *search_family(Text yaml, const char *name) {
    for (const char *start = strstr(yaml.start, ENTRY_START), *next; start; start = next) {
        const char *pattern = start + strlen(ENTRY_START);
        next = strstr(pattern, ENTRY_START);
        Text entry = text_between(start, next ? next : yaml.start + yaml.length);
        if (!can_spell(pattern, name) || !mentions_first_word(entry, pattern, name)) continue;
        Rows rows = read_shipped(entry, name);
        if (rows.count) return rows.items[0];
    }
    return NULL;
}

static bool is_family(const EmbeddedFile *file) { return text_starts_with(text_of(file->path), FOLDER); }

static const Row *search(const char *name) {
    if (*name == '{') return rows_read(text_of(format("- %s", name)), NULL, NULL).items[0];
    const Row *row = NULL;
    for (const EmbeddedFile *file = embedded_files; !row && file->path; file++)
        if (is_family(file)) row = search_family(file->contents, name);
    return row;
}

const Row *catalog_find(const char *name) {
    if (text_starts_with(text_of(name), ROW_SYMBOL_PREFIX)) name += strlen(ROW_SYMBOL_PREFIX);
    const KnownRow *known = recall(name);
    if (known) return known->row;
    const Row *row = search(name);
    remember(name, row);
    return row;
}

/* The comment that opens the file, on one line. */
static const char *opening_comment(const char *yaml) {
    Buffer comment = {0};
    for (; *yaml == '#'; yaml = strchr(yaml, '\n') + 1) buffer_add(&comment, yaml + 1, strcspn(yaml + 1, "\n"));
    return text_to_string(text_trim(buffer_text(&comment)));
}

Families catalog_families(void) {
    Families families = {0};
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (!is_family(file)) continue;
        Family family = {.name = path_stem(file->path), .doc = opening_comment(file->contents.start)};
        Rows rows = read_shipped(file->contents, NULL);
        vec_each (row, &rows) {
            vec_push(&family.rows, *row);
        }
        vec_push(&families, family);
    }
    return families;
}
