#include "commands/command.h"
#include "sys/file.h"
#include "sys/logger.h"
#include "tiled/tiled.h"

#include <string.h>
#include <strings.h>

static const rp_flag flags[] = {
    {"output", "FILE", "the level asset to write, or a preview if it ends in .png", 'o'},
    {"images", "DIR", "also write the level's images there, as PNGs with no colour key"},
    {"depfile", "FILE", "also write a Makefile rule that lists the files read"},
    {0},
};

static bool is_source(const rp_tiled *map, const char *path) {
    rp_path full;
    if (!realpath(path, full.text)) return false;
    const char *sources = (const char *)map->sources.data;
    size_t length = strlen(full.text);
    for (const char *line = sources; *line; line = strchr(line, '\n') + 1) {
        if (strncmp(line, full.text, length) == 0 && line[length] == '\n') return true;
    }
    return false;
}

static bool may_write(const rp_tiled *map, const char *path, rp_error *error) {
    return !is_source(map, path) ||
           rp_fail(error, "%s is one of the map's own files; write somewhere else", path);
}

static bool write_file(const rp_tiled *map, const char *path, const rp_buffer *contents,
                       rp_error *error) {
    return may_write(map, path, error) &&
           rp_file_write(path, rp_buffer_bytes(contents), RP_FILE_ORDINARY, error);
}

/// With no folder, it only warns of the images that a game could not use as they are.
static bool write_images(const rp_tiled *map, const char *folder, rp_error *error) {
    if (folder && !rp_make_folders(folder, error)) return false;
    for (int i = 0; i < RP_LENGTH(rp_tiled_image, &map->images); i++) {
        const rp_tiled_image *image = &RP_ITEMS(rp_tiled_image, &map->images)[i];
        if (folder) {
            rp_path path = rp_path_of("%s/%s", folder, image->name);
            if (!write_file(map, path.text, &image->png, error)) return false;
        } else if (image->converted) {
            rp_say(RP_WARNING,
                   "%s has a colour key or is not a PNG; embed the copy that --images DIR writes",
                   image->name);
        }
    }
    return true;
}

/// Appends paths that end in newlines as words of a Makefile.
static void append_words(rp_buffer *rule, const char *paths) {
    for (const char *c = paths; *c; c++) {
        const char *escape = *c == ' ' || *c == '#' ? "\\" : *c == '$' ? "$" : "";
        rp_buffer_print(rule, "%s%c", escape, *c == '\n' ? ' ' : *c);
    }
}

static bool write_depfile(const rp_tiled *map, const char *path, const char *output,
                          rp_error *error) {
    rp_buffer rule = {0};
    append_words(&rule, output);
    rp_buffer_print(&rule, ": ");
    append_words(&rule, (const char *)map->sources.data);
    rp_buffer_print(&rule, "\n");
    bool written = write_file(map, path, &rule, error);
    rp_buffer_free(&rule);
    return written;
}

static bool write_outputs(rp_tiled *map, const rp_arguments *arguments, rp_error *error) {
    const char *output = rp_flag_text(arguments, "output"), *extension = strrchr(output, '.');
    const char *images = rp_flag_text(arguments, "images");
    const char *depfile = rp_flag_text(arguments, "depfile");
    bool preview = extension && strcasecmp(extension, ".png") == 0;
    if ((images || !preview) && !write_images(map, images, error)) return false;
    if (depfile && !write_depfile(map, depfile, output, error)) return false;
    return preview ? may_write(map, output, error) && rp_tiled_preview(map, output, error)
                   : write_file(map, output, &map->level, error);
}

static int run(rp_invocation *call) {
    if (!rp_flag_text(&call->arguments, "output"))
        return rp_wrong_usage(call, "level needs -o FILE");
    rp_tiled map;
    bool done = rp_tiled_compile(&map, call->arguments.operands[0], &call->error) &&
                write_outputs(&map, &call->arguments, &call->error);
    char *warnings = (char *)map.warnings.data;
    while (done && warnings && *warnings) rp_say(RP_WARNING, "%s", strsep(&warnings, "\n"));
    rp_tiled_free(&map);
    return done ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

const rp_command rp_level_command = {
    .name = "level",
    .operands = "FILE.tmx",
    .summary = "Compile a Tiled map into a level asset, or draw it to a .png",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {flags},
    .needs_no_games = true,
    .run = run,
};
