#include "starter/starter.h"

#include "core/descriptor.h"
#include "project.h"
#include "sys/file.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool rp_starter_check_name(const char *name, rp_error *error) {
    static const char *const reserved[] = {
        "all",     "bundles", "clean",   "depend",         "edit_cache", "games",         "help",
        "install", "m",       "package", "package_source", "preinstall", "rebuild_cache", "test"};
    if (!rp_is_identifier(name)) {
        return rp_fail(error,
                       "a game's name is up to %d of a-z, 0-9, _ and -, beginning with a letter, "
                       "not \"%s\"",
                       RP_IDENTIFIER_SIZE - 1, name);
    }
    return rp_find_name(reserved, RP_COUNT(reserved), sizeof *reserved, name) < 0 ||
           rp_fail(error, "\"%s\" means something else to CMake: choose another name", name);
}

typedef struct replacement {
    const char *old, *new;
} replacement;

enum { REPLACEMENT_COUNT = 4 };

static rp_buffer fill_in(const char *text, const replacement replacements[REPLACEMENT_COUNT]) {
    rp_buffer filled = {0};
    while (*text) {
        const replacement *found = replacements, *end = replacements + REPLACEMENT_COUNT;
        while (found < end && strncmp(text, found->old, strlen(found->old)) != 0) found++;
        if (found == end) {
            rp_buffer_print(&filled, "%c", *text++);
        } else {
            rp_buffer_print(&filled, "%s", found->new);
            text += strlen(found->old);
        }
    }
    return filled;
}

static bool begins_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/// Keeps one side of each `#ifdef SANDBOXED`, which is the only condition that the files have.
static rp_buffer choose_lines(const char *text, bool sandboxed) {
    rp_buffer chosen = {0};
    rp_buffer_print(&chosen, "%s", "");
    bool kept = true;
    for (int length; *text; text += length + (text[length] == '\n')) {
        length = (int)strcspn(text, "\n");
        if (begins_with(text, "#if")) {
            kept = sandboxed == begins_with(text, "#ifdef");
        } else if (begins_with(text, "#else")) {
            kept = !kept;
        } else if (begins_with(text, "#endif")) {
            kept = true;
        } else if (kept) {
            rp_buffer_print(&chosen, "%.*s\n", length, text);
        }
    }
    return chosen;
}

/// As the inside of a quoted argument in CMake.
static rp_buffer escape(const char *text) {
    rp_buffer escaped = {0};
    rp_buffer_print(&escaped, "%s", "");
    for (; *text; text++) rp_buffer_print(&escaped, strchr("\\\"$", *text) ? "\\%c" : "%c", *text);
    return escaped;
}

static bool claim_folder(const char *name, rp_error *error) {
    if (mkdir(name, 0777) == 0) return true;
    if (errno != EEXIST) return rp_fail(error, "cannot make %s: %s", name, strerror(errno));
    DIR *folder = opendir(name);
    int entries = 0;
    while (folder && readdir(folder)) entries++;
    if (folder) closedir(folder);
    return (folder && entries <= 2) ||
           rp_fail(error, "%s already exists and is not an empty folder", name);
}

bool rp_starter_write(const char *name, const char *prefix, bool sandboxed, rp_error *error) {
    char title[RP_IDENTIFIER_SIZE];
    rp_copy_text(title, sizeof title, name);
    title[0] = (char)toupper(title[0]);
    rp_buffer quoted_prefix = escape(prefix);
    const replacement replacements[] = {{"starter", name},
                                        {"Starter", title},
                                        {"gitignore", ".gitignore"},
                                        {"REPRISE_PREFIX", (const char *)quoted_prefix.data}};
    bool written = claim_folder(name, error);
    for (const rp_asset *const *file = rp_starter_files; written && *file; file++) {
        rp_buffer file_name = fill_in((*file)->name, replacements);
        rp_buffer lines = choose_lines((const char *)(*file)->bytes, sandboxed);
        rp_buffer contents = fill_in((const char *)lines.data, replacements);
        rp_path path = rp_path_of("%s/%s", name, (const char *)file_name.data);
        written = rp_file_write(path.text, rp_buffer_bytes(&contents), RP_FILE_ORDINARY, error);
        rp_buffer_free(&file_name);
        rp_buffer_free(&lines);
        rp_buffer_free(&contents);
    }
    rp_buffer_free(&quoted_prefix);
    return written;
}
