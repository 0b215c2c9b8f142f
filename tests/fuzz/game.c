// Plays the game named FUZZ_NAME with arbitrary inputs, comings and goings, and viewers. Four bytes
// choose the match, and every three after them are one action.
#include "fuzz.h"

#include "core/bot.h"
#include "core/descriptor.h"
#include "core/picture.h"

enum { SETUP_SIZE = 4, ACTION_SIZE = 3, MAX_TICKS = 6000 };
/// Each number below WAIT changes a control.
enum { WAIT = 4, LET_BOT_PLAY, COME_OR_GO, LOOK, ACTION_KINDS };

typedef struct session {
    rp_recording recording;
    rp_match previous;
    rp_bot bots[RP_MAX_SEATS];
} session;

static void choose_options(const rp_option *options, int count, int32_t *values, uint8_t choice) {
    for (int i = 0; choice && i < count; i++) {
        rp_range range = rp_option_range(&options[i]);
        values[i] = range.min + (choice + i) % (range.max - range.min + 1);
    }
}

static rp_header choose_match(const rp_game *game, const uint8_t setup[SETUP_SIZE]) {
    const int mode = setup[0] % game->modes.count;
    const rp_range seats = rp_mode_seats(game, mode);
    rp_header header = test_header(game, game->modes.items[mode].name,
                                   seats.min + setup[1] % (seats.max - seats.min + 1), setup[2]);
    choose_options(game->match_options.items, game->match_options.count, header.rules.options,
                   setup[3]);
    for (int i = 0; i < game->match_options.count; i++) {
        const rp_option *option = &game->match_options.items[i];
        if (!rp_option_applies(option, header.rules.mode)) header.rules.options[i] = option->preset;
    }
    return header;
}

static void set_control(rp_recording *recording, int seat, int choice, int value) {
    const rp_game *game = recording->match.game;
    const int index = choice % game->controls.count;
    const rp_control *control = &game->controls.items[index];
    rp_input input = recording->match.inputs[seat];
    if (control->kind == RP_BUTTON) value = !rp_held(&input, index);
    if (control->kind == RP_AXIS) value -= 128;
    if (control->kind == RP_POINTER) value = rp_pointer_value(value % 16, value / 16 % 10);
    rp_control_set(game, &input, index, value);
    rp_recording_set_input(recording, seat, &input);
}

static void play(session *self, int ticks, int bot_seat) {
    rp_recording *recording = &self->recording;
    for (; ticks && recording->status == RP_STATUS_LIVE; ticks--) {
        if (bot_seat >= 0) {
            rp_input input = rp_bot_play(&self->bots[bot_seat], &recording->match, bot_seat);
            rp_recording_set_input(recording, bot_seat, &input);
        }
        if (ticks == 1) rp_match_copy(&self->previous, &recording->match);
        rp_recording_step(recording);
    }
}

static void come_or_go(rp_recording *recording, int seat, uint8_t choice) {
    const rp_game *game = recording->match.game;
    rp_player player = recording->match.players[seat];
    choose_options(game->seat_options.items, game->seat_options.count, player.options, choice);
    if (!rp_recording_join(recording, seat, &player)) rp_recording_absence(recording, seat);
}

static void look(const session *self, int seat, int width, int height) {
    const rp_match *match = &self->recording.match;
    const char *names[RP_MAX_SEATS];
    rp_view view = rp_match_view(match, names);
    view.width = (float)(width * 8 + 1);
    view.height = (float)(height * 8 + 1);
    view.role = (rp_role)(width % 3);
    view.follow = height % 2 ? seat : RP_FOLLOW_ALL;
    view.previous = self->previous.state;
    view.blend = (float)(height % 5) / 4;
    rp_view ghost = view;
    ghost.state = self->previous.state;
    ghost.follow = seat;
    ghost.ghost_under = &view;

    rp_picture *picture = rp_picture_create();
    rp_scene *scene = rp_picture_begin(picture, view.width, view.height);
    rp_sounds sounds = {0};
    rp_report report;
    match->game->draw(view.state, &view, scene);
    match->game->draw(ghost.state, &ghost, scene);
    rp_picture_end(picture);
    rp_picture_destroy(picture);
    match->game->sound(view.state, &view, &sounds);
    for (int i = 0; i < sounds.count; i++)
        FUZZ_REQUIRE(sounds.items[i].asset->kind == RP_ASSET_SOUND);
    rp_match_report(match, &report);
    FUZZ_REQUIRE(report.seats[seat].place >= 1 && report.seats[seat].place <= view.seat_count);
}

static void act(session *self, const uint8_t action[ACTION_SIZE]) {
    const int seat = action[0] / ACTION_KINDS % self->recording.match.layout.seat_count;
    switch (action[0] % ACTION_KINDS) {
    case WAIT: play(self, action[1] / 4, -1); break;
    case LET_BOT_PLAY: play(self, action[1], seat); break;
    case COME_OR_GO: come_or_go(&self->recording, seat, action[1]); break;
    case LOOK: look(self, seat, action[1], action[2]); break;
    default: set_control(&self->recording, seat, action[1], action[2]); play(self, 1, -1);
    }
}

static void require_true_replay(rp_recording *recording) {
    rp_outline outline;
    rp_match again;
    rp_error error;
    rp_recording_abandon(recording);
    const rp_bytes file = rp_buffer_bytes(&recording->file);
    FUZZ_REQUIRE(rp_replay_outline(file, &outline, &error));
    FUZZ_REQUIRE(rp_replay_run(file, &outline, recording->match.game, &again, &error));
    FUZZ_REQUIRE(rp_match_hash(&again) == rp_match_hash(&recording->match));
    rp_match_free(&again);
}

bool fuzz_try(rp_bytes input) {
    if (input.size < SETUP_SIZE) return false;
    const rp_game *game = test_game(FUZZ_NAME);
    const rp_header header = choose_match(game, input.data);
    session self = {0};
    rp_error error;
    FUZZ_REQUIRE(rp_recording_start(&self.recording, game, &header, &error));
    rp_match_copy(&self.previous, &self.recording.match);
    for (size_t at = SETUP_SIZE;
         at + ACTION_SIZE <= input.size && self.recording.match.tick < MAX_TICKS;
         at += ACTION_SIZE) {
        act(&self, input.data + at);
    }
    require_true_replay(&self.recording);
    for (int seat = 0; seat < RP_MAX_SEATS; seat++) rp_bot_free(&self.bots[seat]);
    rp_match_free(&self.previous);
    rp_recording_free(&self.recording);
    return true;
}

void fuzz_make_seeds(void) {
    rp_random random = {1};
    for (int i = 0; i < 24; i++) {
        uint8_t seed[SETUP_SIZE + 200 * ACTION_SIZE];
        for (int at = 0; at < RP_COUNT(seed); at++) seed[at] = (uint8_t)rp_random_next(&random);
        fuzz_add_seed((rp_bytes){seed, sizeof seed >> i % 4});
    }
}
