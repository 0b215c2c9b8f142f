#include "assets.h"
#include "bot.h"

static const rp_control controls[] = {
    [LEFT] = {"left", RP_BUTTON, .keys = "ArrowLeft,KeyA", .pad = "dpleft,-leftx"},
    [RIGHT] = {"right", RP_BUTTON, .keys = "ArrowRight,KeyD", .pad = "dpright,+leftx"},
    [UP] = {"up", RP_BUTTON, .keys = "ArrowUp,KeyW", .pad = "dpup,-lefty"},
    [DOWN] = {"down", RP_BUTTON, .keys = "ArrowDown,KeyS", .pad = "dpdown,+lefty"},
    [JUMP] = {"jump", RP_BUTTON, .keys = "Space,KeyZ,KeyK", .pad = "a"},
    [ACTION] = {"action", RP_BUTTON, .keys = "KeyX,KeyE,KeyL", .pad = "x,b"},
};
static const char *const characters[] = {"any", "miner", "mole", "robot", "frog"};
static const rp_option match_options[] = {
    [OPTION_LIVES] = {"lives", "Lives (0: no limit)", .max = 9}};
static const rp_option seat_options[] = {
    [OPTION_CHARACTER] = {"character", "Character", .choices = RP_LIST(characters)}};
static const rp_column columns[] = {
    [COLUMN_TIME] = {"time", "Time", RP_UNIT_TICKS},
    [COLUMN_GEMS] = {"gems", "Gems"},
    [COLUMN_FALLS] = {"falls", "Falls"},
};
static const char *const mark_titles[] = {
    [MARK_LANTERN] = "Checkpoint",    [MARK_LEVER] = "Lever",    [MARK_FALL] = "Fall",
    [MARK_EXIT_OPEN] = "Exit opened", [MARK_ESCAPE] = "Escaped",
};

#define HERO_FIELD(member, kind) RP_FIELD_EACH(cavern, heroes, member, RP_FIELD_##kind)
#define ENEMY_FIELD(member, kind) RP_FIELD_EACH(cavern, enemies, member, RP_FIELD_##kind)

static const rp_field fields[] = {
    RP_FIELD(cavern, now, RP_FIELD_UNSIGNED),
    RP_FIELD(cavern, exit_opened_at, RP_FIELD_UNSIGNED),
    RP_FIELD(cavern, escaped_at, RP_FIELD_UNSIGNED),
    RP_FIELD(cavern, checkpoint, RP_FIELD_UNSIGNED),
    RP_FIELD(cavern, gems, RP_FIELD_UNSIGNED),
    RP_FIELD(cavern, shut_gates, RP_FIELD_UNSIGNED),
    RP_FIELD(cavern, vent_period, RP_FIELD_UNSIGNED),
    RP_FIELD(cavern, level_state, RP_FIELD_UNSIGNED),
    HERO_FIELD(body.machine.state, SIGNED),
    HERO_FIELD(body.x, FIXED),
    HERO_FIELD(body.y, FIXED),
    HERO_FIELD(body.vx, FIXED),
    HERO_FIELD(body.vy, FIXED),
    HERO_FIELD(camera.x, FIXED),
    HERO_FIELD(camera.y, FIXED),
    HERO_FIELD(checkpoint, UNSIGNED),
    HERO_FIELD(falls, UNSIGNED),
    HERO_FIELD(gems, UNSIGNED),
    HERO_FIELD(held, UNSIGNED),
    ENEMY_FIELD(entity.stamp, UNSIGNED),
    ENEMY_FIELD(machine.state, SIGNED),
    ENEMY_FIELD(x, FIXED),
    ENEMY_FIELD(y, FIXED),
    ENEMY_FIELD(vx, FIXED),
    ENEMY_FIELD(vy, FIXED),
    RP_FIELD_EACH(cavern, fixtures, stamp, RP_FIELD_UNSIGNED),
    RP_FIELD(cavern, marks, RP_FIELD_BYTES),
};

_Static_assert(sizeof(cavern) <= 2048, "a server hashes hundreds of these on every tick");

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "caverns",
    .title = "Caverns",
    .summary = "Gather gems together and reach the exit, past enemies and spikes.",
    .help = "Gather enough gems to open the exit, then reach it as fast as you can. Action swings "
            "your pick, which beats enemies and strikes levers. After a fall you return to the "
            "last lantern that was lit.",
    .version = RP_GAME_VERSION,
    .tick_rate = TICK_RATE,
    .min_seats = 1,
    .max_seats = MAX_HEROES,
    .drop_in = true,
    .modes = RP_LIST(modes),
    .match_options = RP_LIST(match_options),
    .seat_options = RP_LIST(seat_options),
    .controls = RP_LIST(controls),
    .columns = RP_LIST(columns),
    .mark_titles = RP_LIST(mark_titles),
    .fields = RP_LIST(fields),
    .assets = rp_embedded_assets,
    .state_size = sizeof(cavern),
    .bot_memory_size = sizeof(bot_memory),
    .init = begin_match,
    .update = play_tick,
    .report = report_match,
    .draw = draw_match,
    .sound = list_sounds,
    .bot = play_bot,
};
