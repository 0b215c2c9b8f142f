#include "commands/command.h"
#include "format/number.h"
#include "format/replay_file.h"
#include "render/video.h"
#include "standalone/page.h"
#include "sys/logger.h"

#define UNTRUE "this may not be what was played: %s"

enum { MIN_SIDE = 16, MAX_SIDE = 8192 };

static const rp_flag flags[] = {
    {"output", "FILE", "a .png, an .mp4 (needs ffmpeg) or a self-contained .html", 'o'},
    {"tick", "N", "the picture's moment (default: the last), or the video's start"},
    {"ticks", "N", "the video's length (default: to the end)"},
    {"follow", "SEAT", "whose view: a seat, counting from 1, or all (default)"},
    {"size", "WxH", "in pixels (default 1280x720)"},
    {0},
};

typedef enum file_type { PICTURE, VIDEO, PAGE, FILE_TYPE_COUNT } file_type;

typedef struct render_options {
    const char *output;
    file_type type;
    int64_t tick, ticks; ///< -1 if not given.
    int64_t seat;        ///< From 1, or 0 for all.
    int64_t width, height;
} render_options;

static file_type file_type_of(const char *path) {
    static const char *const endings[] = {[PICTURE] = ".png", [VIDEO] = ".mp4", [PAGE] = ".html"};
    const char *ending = strrchr(path, '.');
    file_type found = 0;
    while (found < FILE_TYPE_COUNT && (!ending || SDL_strcasecmp(ending, endings[found]) != 0))
        found++;
    return found;
}

static bool read_size(const char *text, render_options *options, rp_error *error) {
    char width[16];
    size_t length = strcspn(text, "xX");
    snprintf(width, sizeof width, "%.*s", (int)length, text);
    if (!text[length] || !rp_parse_integer(width, MIN_SIDE, MAX_SIDE, &options->width) ||
        !rp_parse_integer(text + length + 1, MIN_SIDE, MAX_SIDE, &options->height)) {
        return rp_fail(error, "--size is like 1280x720, with sides from %d to %d, not \"%s\"",
                       MIN_SIDE, MAX_SIDE, text);
    }
    return options->type != VIDEO || (options->width % 2 == 0 && options->height % 2 == 0) ||
           rp_fail(error, "a video's --size must be even both ways, not %s", text);
}

static bool read_options(const rp_arguments *arguments, render_options *options, rp_error *error) {
    *options = (render_options){rp_flag_text(arguments, "output"), .tick = -1, .ticks = -1};
    if (!options->output) return rp_fail(error, "render needs -o FILE");
    options->type = file_type_of(options->output);
    if (options->type == FILE_TYPE_COUNT) {
        return rp_fail(error, "%s must end in .png, .mp4 or .html", options->output);
    }
    const char *follow = rp_flag_text(arguments, "follow"), *size = rp_flag_text(arguments, "size");
    if (follow && SDL_strcasecmp(follow, "all") != 0 &&
        !rp_parse_integer(follow, 1, RP_MAX_SEATS, &options->seat)) {
        return rp_fail(error, "--follow takes a seat, counting from 1, or all, not \"%s\"", follow);
    }
    return read_size(size ? size : "1280x720", options, error) &&
           rp_flag_integer(arguments, "tick", 0, UINT32_MAX, &options->tick, error) &&
           rp_flag_integer(arguments, "ticks", 1, UINT32_MAX, &options->ticks, error);
}

static bool write_frames(rp_renderer *renderer, const render_options *options, rp_error *error) {
    uint32_t length = rp_timeline_length(renderer->timeline);
    int seat_count = rp_timeline_match(renderer->timeline)->layout.seat_count;
    if (options->tick > length) return rp_fail(error, "the replay ends at tick %u", length);
    if (options->seat > seat_count) return rp_fail(error, "the last seat is %d", seat_count);
    if (!rp_renderer_open(renderer, error)) return false;
    if (options->type == PICTURE) {
        rp_renderer_paint(renderer, options->tick < 0 ? length : (uint32_t)options->tick, 1);
        return rp_offscreen_save_png(&renderer->offscreen, options->output, error);
    }
    int64_t first = rp_max(options->tick, 0);
    int64_t last = options->ticks < 0 ? length : rp_min(first + options->ticks, length);
    return rp_video_write(renderer, (uint32_t)first, (uint32_t)last, options->output, error);
}

static bool paint(const rp_replay_file *replay, const render_options *options, rp_error *error) {
    rp_timeline *timeline =
        rp_timeline_open(replay->game, rp_buffer_bytes(&replay->bytes), 0, error);
    if (!timeline) return false;
    rp_renderer renderer = {timeline, (int)options->width, (int)options->height,
                            (int)options->seat - 1};
    bool painted = write_frames(&renderer, options, error);
    if (rp_timeline_fault(timeline)) {
        rp_say(RP_WARNING, UNTRUE, rp_timeline_fault(timeline));
    }
    rp_renderer_close(&renderer);
    rp_timeline_close(timeline);
    return painted;
}

static void warn_if_untrue(const rp_replay_file *replay) {
    rp_match match = {0};
    rp_error fault;
    if (!rp_replay_run(rp_buffer_bytes(&replay->bytes), &replay->outline, replay->game, &match,
                       &fault)) {
        rp_say(RP_WARNING, UNTRUE, fault.message);
    }
    rp_match_free(&match);
}

static bool write_page(const rp_invocation *call, const rp_replay_file *replay, const char *path,
                       rp_error *error) {
    for (const rp_flag *flag = flags + 1; flag->name; flag++) {
        if (!rp_flag_text(&call->arguments, flag->name)) continue;
        rp_say(RP_WARNING, "--%s is ignored: a page holds the whole replay", flag->name);
    }
    const rp_game *game = replay->game;
    const rp_module *module = rp_library_find(&call->library, game->name, game->version, error);
    rp_buffer wasm = {0}, page = {0};
    bool written = rp_file_read(rp_module_wasm_path(module).text, SIZE_MAX, &wasm, error) &&
                   rp_module_check_wasm(module, rp_buffer_bytes(&wasm), error);
    if (written) {
        warn_if_untrue(replay);
        rp_standalone_page(&page, rp_buffer_bytes(&wasm), rp_buffer_bytes(&replay->bytes));
        written = rp_file_write(path, rp_buffer_bytes(&page), RP_FILE_ORDINARY, error);
    }
    rp_buffer_free(&wasm);
    rp_buffer_free(&page);
    return written;
}

static int run(rp_invocation *call) {
    const char *path = call->arguments.operands[0];
    rp_error *error = &call->error;
    render_options options;
    if (!read_options(&call->arguments, &options, error)) return RP_EXIT_USAGE;
    rp_replay_file replay;
    bool done = rp_replay_file_open(&replay, path, &call->library, error);
    if (done && !rp_replay_require_end(&replay.outline, error)) {
        rp_say(RP_WARNING, "%s: %s", path, error->message);
    }
    done = done && (options.type == PAGE ? write_page(call, &replay, options.output, error)
                                         : paint(&replay, &options, error));
    rp_replay_file_close(&replay);
    return done ? RP_EXIT_SUCCESS : RP_EXIT_FAILURE;
}

const rp_command rp_render_command = {
    .name = "render",
    .operands = "FILE",
    .summary = "Make a picture, a video or a web page of a replay",
    .min_operands = 1,
    .max_operands = 1,
    .flags = {flags},
    .run = run,
};
