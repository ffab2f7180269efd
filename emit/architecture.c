#include "emit/architecture.h"
#include <string.h>

typedef struct {
    RowArchitecture architecture;
    unsigned ptx_version;
} Known;

/* Oldest first. No version is below 8.0, which the catalog's inline PTX may need without LLVM knowing. */
static const Known known[] = {
    {{75, false}, 80},  {{80, false}, 80}, {{86, false}, 80},  {{87, false}, 80}, {{88, false}, 90},  {{89, false}, 81},
    {{90, false}, 80},  {{90, true}, 80},  {{100, false}, 86}, {{100, true}, 86}, {{103, false}, 88}, {{103, true}, 88},
    {{110, false}, 90}, {{110, true}, 90}, {{120, false}, 87}, {{120, true}, 87}, {{121, false}, 88}, {{121, true}, 88},
};

const char *architecture_name(RowArchitecture architecture) {
    return format("sm_%u%s", architecture.number, architecture.is_specific ? "a" : "");
}

bool architecture_parse(const char *name, RowArchitecture *architecture) {
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (strcmp(name, architecture_name(known[i].architecture)) != 0) continue;
        *architecture = known[i].architecture;
        return true;
    }
    return false;
}

const char *architecture_names(void) {
    Buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", architecture_name(known[i].architecture));
    return buffer_string(&names);
}

static const Known *oldest_with(RowArchitecture needed) {
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].architecture.number >= needed.number && known[i].architecture.is_specific == needed.is_specific)
            return &known[i];
    fatal("no known GPU architecture has the operations of %s\nhelp: the known ones are %s", architecture_name(needed),
          architecture_names());
}

RowArchitecture architecture_or_default(RowArchitecture chosen, RowArchitecture needed) {
    return chosen.number ? chosen : oldest_with(needed)->architecture;
}

RowArchitecture architecture_for_capability(unsigned capability) {
    RowArchitecture newest = {0};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        RowArchitecture candidate = known[i].architecture;
        if (candidate.is_specific ? candidate.number == capability : candidate.number <= capability) newest = candidate;
    }
    return newest;
}

unsigned architecture_ptx_version(RowArchitecture architecture) { return oldest_with(architecture)->ptx_version; }

static Text with_version_at_least(Text ptx, const char *version) {
    size_t at = (size_t)(text_find(ptx, ".version ") - ptx.start) + strlen(".version ");
    if (memcmp(ptx.start + at, version, strlen(version)) >= 0) return ptx;
    char *raised = text_to_string(ptx);
    raised[at] = version[0];
    raised[at + 2] = version[2];
    return (Text){raised, ptx.length};
}

Text architecture_raise_version(Text ptx, bool has_large_parameters) {
    /* Newest first. Later features come with architectures whose own version has them. */
    static const struct {
        const char *spelling, *version;
    } features[] = {{"::ordered_metadata", "8.5"},
                    {".row.col.f32.e", "8.4"},
                    {".b128", "8.3"},
                    {"tensormap.", "8.3"},
                    {"tensormap::", "8.3"}};
    if (has_large_parameters) ptx = with_version_at_least(ptx, "8.1");
    if (!text_find(ptx, "inline asm")) return ptx;
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (text_find(ptx, features[i].spelling)) return with_version_at_least(ptx, features[i].version);
    return ptx;
}
