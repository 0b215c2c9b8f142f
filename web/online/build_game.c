#include "build_game.h"

#include "page.h"

#include <string.h>

enum { SHOWN_STATES = 2 + 2 * RP_MAX_CORRECTIONS, STATE_ALIGNMENT = 16 };

/// The arguments of calls, in the build's memory. Both modules lay the SDK's structs out alike.
typedef struct call_arguments {
    rp_setup setup;
    rp_input inputs[RP_MAX_SEATS];
    rp_report report;
    rp_view view;
    const char *name_list[RP_MAX_SEATS];
    char names[RP_MAX_SEATS][RP_NAME_SIZE];
    _Alignas(STATE_ALIGNMENT) uint8_t states[]; ///< One to run, and then those that are shown.
} call_arguments;

static rp_game original; ///< Its pointers are the build's.
static rp_game copy;
static call_arguments *theirs;
static int seat_count; ///< Of the match that was begun last. A room's matches follow each other.

static size_t state_room(void) {
    return ((size_t)copy.state_size + STATE_ALIGNMENT - 1) / STATE_ALIGNMENT * STATE_ALIGNMENT;
}

static void *put_state(int slot, const void *state) {
    void *place = theirs->states + slot * state_room();
    rp_build_write(place, state, copy.state_size);
    return place;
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
    rp_build_read(&original, rp_build_descriptor(), sizeof original);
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
    copy.summary = NULL;
    copy.assets = NULL;
    copy.init = init;
    copy.update = update;
    copy.report = report;
    copy.draw = NULL;
    copy.sound = NULL;
    copy.bot = NULL;
}

const rp_game *rp_build_game(void) {
    if (!theirs) {
        fetch_descriptor();
        theirs = rp_build_inbox(sizeof *theirs + (1 + SHOWN_STATES) * state_room());
    }
    return &copy;
}

rp_input rp_build_game_input(void) {
    rp_input input;
    rp_build_read(&input, rp_build_input(), sizeof input);
    return input;
}

void rp_build_game_show(const rp_view *view) {
    const char *name_list[RP_MAX_SEATS];
    for (int seat = 0; seat < view->seat_count; seat++) {
        name_list[seat] = theirs->names[seat];
        rp_build_write(theirs->names[seat], view->names[seat], strlen(view->names[seat]) + 1);
    }
    rp_build_write((void *)theirs->name_list, (const void *)name_list,
                   view->seat_count * sizeof *name_list);

    rp_view moved = *view;
    int slot = 1;
    moved.names = theirs->name_list;
    moved.state = put_state(slot++, view->state);
    moved.previous = put_state(slot++, view->previous);
    for (int i = 0; i < view->correction_count; i++) {
        moved.corrections[i].before = put_state(slot++, view->corrections[i].before);
        moved.corrections[i].after = put_state(slot++, view->corrections[i].after);
    }
    rp_build_write(&theirs->view, &moved, sizeof moved);
    rp_build_show(&theirs->view);
}
