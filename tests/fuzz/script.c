// Input scripts, for games that have buttons, axes and a pointer.
#include "fuzz.h"

#include "core/descriptor.h"
#include "format/script.h"

static bool try_for(const rp_game *game, rp_bytes text) {
    rp_script script = {0};
    rp_script_player player = {.script = &script};
    rp_error error = {0};
    const bool valid = rp_script_parse(&script, game, text, &error);
    FUZZ_REQUIRE(valid || error.message[0]);
    for (uint64_t tick = 0; valid && tick <= script.last_tick; tick += 1 + script.last_tick / 16) {
        const rp_input input = rp_script_play(&player, game, (uint32_t)tick);
        for (int i = 0; i < game->controls.count; i++) {
            FUZZ_REQUIRE(
                rp_control_allows(&game->controls.items[i], rp_control_get(game, &input, i)));
        }
    }
    rp_script_free(&script);
    return valid;
}

bool fuzz_try(rp_bytes input) {
    const bool suits_arena = try_for(test_game("arena"), input);
    return try_for(test_game("lines"), input) && suits_arena;
}

void fuzz_make_seeds(void) {
    fuzz_add_text("0\n30 right\n42 right jump # over the gap\n50\n");
    fuzz_add_text("\xef\xbb\xbf# Lines\r\n5 pointer=3,8 SELECT\r\n\r\n9\tundo\r\n");
    fuzz_add_text("1 move_x=-16 aim_y=7 fire\n2 move_x=16\n100000");
}
