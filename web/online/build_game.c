#include "build_game.h"

#include "page.h"
#include "sandbox/sandbox.h"

#include <assert.h>
#include <string.h>

enum { STATE_ALIGNMENT = 16 };

/// The arguments of calls, in the build's memory. Both modules lay the SDK's structs out alike.
typedef struct call_arguments {
    rp_setup setup;
    rp_input inputs[RP_MAX_SEATS];
    rp_report report;
    rp_view view;
    const char *name_list[RP_MAX_SEATS];
    char names[RP_MAX_SEATS][RP_NAME_SIZE];
    _Alignas(STATE_ALIGNMENT) uint8_t states[]; ///< One to run, or those that are shown.
} call_arguments;

static rp_game original; ///< Its pointers are the build's.
static rp_game copy;
static call_arguments *theirs;
static size_t states_room; ///< In `theirs`.
static int seat_count; ///< Of the match that was begun last. A room's matches follow each other.

static size_t room_for(const void *state) {
    return (rp_state_size(&copy, state) / STATE_ALIGNMENT + 1) * STATE_ALIGNMENT;
}

static void make_room(size_t size) {
    if (size <= states_room) return;
    states_room = size;
    theirs = rp_build_inbox(sizeof *theirs + size);
}

static void *put_state(size_t offset, const void *state) {
    rp_build_write(theirs->states + offset, state, rp_state_size(&copy, state));
    return theirs->states + offset;
}

static void init(void *state, const rp_setup *setup) {
    rp_setup moved = *setup;
    moved.seats = theirs->inputs;
    seat_count = setup->seat_count;
    rp_build_write(theirs->inputs, setup->seats, seat_count * sizeof(rp_input));
    rp_build_write(&theirs->setup, &moved, sizeof moved);
    rp_build_call((uintptr_t)original.init, put_state(0, state), &theirs->setup, 0);
    rp_build_read(state, theirs->states, copy.state_size);
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    rp_build_write(theirs->inputs, inputs, seat_count * sizeof(rp_input));
    bool goes_on =
        rp_build_call((uintptr_t)original.update, put_state(0, state), theirs->inputs, tick);
    rp_build_read(state, theirs->states, copy.state_size);
    return goes_on;
}

static void report(const void *state, rp_report *results) {
    rp_build_write(&theirs->report, results, sizeof *results);
    rp_build_call((uintptr_t)original.report, put_state(0, state), &theirs->report, 0);
    rp_build_read(results, &theirs->report, sizeof *results);
}

static void *fetch(const void *items, int count, size_t item_size) {
    void *fetched = rp_allocate((size_t)count + 1, item_size);
    rp_build_read(fetched, items, count * item_size);
    return fetched;
}

static void fetch_text(const char **text) {
    if (!*text) return;
    int length = 0;
    for (char letter; rp_build_read(&letter, *text + length, 1), letter;) length++;
    *text = fetch(*text, length, 1);
}

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name reads badly in parentheses.
/// Replaces a list's items with a copy, and runs the statement that follows on each.
#define FETCH_EACH(type, item, list)                                                   \
    for (__typeof__(type) *item =                                                      \
             (void *)((list).items = fetch((list).items, (list).count, sizeof(type))); \
         (item) < (list).items + (list).count; (item)++)
// NOLINTEND(bugprone-macro-parentheses)

static void fetch_option(rp_option *option) {
    fetch_text(&option->name);
    fetch_text(&option->title);
    FETCH_EACH(const char *, choice, option->choices) fetch_text(choice);
    FETCH_EACH(const char *, mode, option->modes) fetch_text(mode);
}

/// Takes what running a match needs. The page has the rest from the build itself.
static void fetch_descriptor(void) {
    copy = original;
    fetch_text(&copy.name);
    fetch_text(&copy.title);
    FETCH_EACH(rp_mode, mode, copy.modes) {
        *mode = (rp_mode){mode->name, .min_seats = mode->min_seats, .max_seats = mode->max_seats};
        fetch_text(&mode->name);
    }
    FETCH_EACH(rp_option, option, copy.match_options) fetch_option(option);
    FETCH_EACH(rp_option, option, copy.seat_options) fetch_option(option);
    FETCH_EACH(rp_control, control, copy.controls) {
        control->keys = control->negative_keys = control->pad = NULL;
        fetch_text(&control->name);
    }
    FETCH_EACH(rp_column, column, copy.columns) {
        *column = (rp_column){column->name};
        fetch_text(&column->name);
    }
    FETCH_EACH(rp_field, field, copy.fields) {
        fetch_text(&field->name);
        fetch_text(&field->member);
    }
    FETCH_EACH(const char *, title, copy.mark_titles) fetch_text(title);
    copy.summary = copy.help = NULL;
    copy.assets = NULL;
    copy.init = init;
    copy.update = update;
    copy.report = report;
    copy.draw = NULL;
    copy.sound = NULL;
    copy.bot = NULL;
}

const rp_game *rp_build_game(void) {
    if (theirs) return &copy;
    rp_build_read(&original, rp_build_descriptor(), sizeof original);
    if (original.sandbox) {
        // This module runs the rules for itself. They have already started once, in the build.
        const rp_game *game = rp_sandbox_open(&rp_page_engine, NULL, &(rp_error){""});
        assert(game);
        copy = *game;
    } else {
        fetch_descriptor();
    }
    make_room(copy.state_size + 1);
    return &copy;
}

rp_input rp_build_game_input(void) {
    rp_input input;
    rp_build_read(&input, rp_build_input(), sizeof input);
    return input;
}

void rp_build_game_show(const rp_view *view) {
    rp_view moved = *view;
    const void **states[2 + 2 * RP_MAX_CORRECTIONS] = {&moved.state, &moved.previous};
    int count = 2;
    for (int i = 0; i < view->correction_count; i++) {
        states[count++] = &moved.corrections[i].before;
        states[count++] = &moved.corrections[i].after;
    }
    size_t size = 0;
    for (int i = 0; i < count; i++) size += room_for(*states[i]);
    make_room(size);
    while (count--) {
        size -= room_for(*states[count]);
        *states[count] = put_state(size, *states[count]);
    }

    const char *name_list[RP_MAX_SEATS];
    for (int seat = 0; seat < view->seat_count; seat++) {
        name_list[seat] = theirs->names[seat];
        rp_build_write(theirs->names[seat], view->names[seat], strlen(view->names[seat]) + 1);
    }
    rp_build_write((void *)theirs->name_list, (const void *)name_list,
                   view->seat_count * sizeof *name_list);

    moved.names = theirs->name_list;
    rp_build_write(&theirs->view, &moved, sizeof moved);
    rp_build_show(&theirs->view);
}
