// A game whose rules, picture and bot are all in rules.lua. It has no struct: the state is Lua's.
#include "assets.h"

#include <lauxlib.h>
#include <lualib.h>
#include <reprise/reprise.h>
#include <stdlib.h>

enum { MOVE_X, MOVE_Y };
enum { SEATS = 2, SIDE = 600 };

static lua_State *lua;
static rp_scene *canvas;

static void require_ok(int status) {
    if (status == LUA_OK) return;
    fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    abort();
}

/// Calls a function of the rules with some integers, and replaces them with `result_count` others.
static void call(const char *name, int64_t *values, int count, int result_count) {
    lua_getglobal(lua, name);
    for (int i = 0; i < count; i++) lua_pushinteger(lua, values[i]);
    require_ok(lua_pcall(lua, count, result_count, 0));
    for (int i = 0; i < result_count; i++) values[i] = lua_tointeger(lua, i - result_count);
    lua_pop(lua, result_count);
}

static int circle(lua_State *caller) {
    rp_draw_circle(canvas, (float)luaL_checknumber(caller, 1), (float)luaL_checknumber(caller, 2),
                   (float)luaL_checknumber(caller, 3), (rp_color)luaL_checkinteger(caller, 4));
    return 0;
}

static void init(void *state, const rp_setup *setup) {
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_COLIBNAME, luaopen_coroutine},
                                         {LUA_TABLIBNAME, luaopen_table},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_MATHLIBNAME, luaopen_math}};
    (void)state;
    lua = luaL_newstate();
    for (int i = 0; i < RP_COUNT(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }
    lua_register(lua, "circle", circle);
    require_ok(luaL_loadbuffer(lua, (const char *)rules_lua.bytes, rules_lua.size, "@rules.lua"));
    require_ok(lua_pcall(lua, 0, 0, 0));
    call("init", (int64_t[]){(int64_t)setup->seed, setup->options[0]}, 2, 0);
}

static bool update(void *state, const rp_input *inputs, uint32_t tick) {
    (void)state, (void)tick;
    int64_t values[] = {rp_axis(&inputs[0], MOVE_X), rp_axis(&inputs[0], MOVE_Y),
                        rp_axis(&inputs[1], MOVE_X), rp_axis(&inputs[1], MOVE_Y)};
    call("update", values, RP_COUNT(values), 1);
    return values[0] > 0;
}

static void report(const void *state, rp_report *results) {
    (void)state;
    int64_t values[SEATS + 1];
    call("report", values, 0, SEATS + 1);
    for (int seat = 0; seat < SEATS; seat++) results->seats[seat].score = (int32_t)values[seat];
    results->columns[0] = (int32_t)values[SEATS];
}

static void draw(const void *state, const rp_view *view, rp_scene *scene) {
    (void)state;
    canvas = scene;
    rp_begin_fitted(scene, (rp_rect){0, 0, view->width, view->height}, SIDE, SIDE);
    call("draw", NULL, 0, 0);
    rp_end_group(scene);
}

static void bot(const void *state, int seat, void *memory, rp_input *input) {
    (void)state, (void)memory;
    int64_t values[2] = {seat + 1};
    call("bot", values, 1, 2);
    rp_push(input, MOVE_X, (int32_t)values[0]);
    rp_push(input, MOVE_Y, (int32_t)values[1]);
}

static const rp_control controls[] = {
    [MOVE_X] = {"x", RP_AXIS, "ArrowRight", "ArrowLeft", "leftx", .min = -1, .max = 1},
    [MOVE_Y] = {"y", RP_AXIS, "ArrowDown", "ArrowUp", "lefty", .min = -1, .max = 1},
};
static const rp_mode modes[] = {{"classic", "Classic"}};
static const rp_option options[] = {{"seconds", "Round time", .preset = 20, .min = 1, .max = 600}};
static const rp_column columns[] = {{"errors", "Errors caught"}};

const rp_game reprise_game = {
    .interface_version = RP_INTERFACE_VERSION,
    .name = "swarm",
    .title = "Swarm",
    .version = RP_GAME_VERSION,
    .min_seats = SEATS,
    .max_seats = SEATS,
    .modes = RP_LIST(modes),
    .match_options = RP_LIST(options),
    .controls = RP_LIST(controls),
    .columns = RP_LIST(columns),
    .assets = rp_embedded_assets,
    .init = init,
    .update = update,
    .report = report,
    .draw = draw,
    .bot = bot,
};
