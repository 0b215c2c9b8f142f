// costs MODULE
//
// Has bots play Shove with 100 bodies, and prints as JSON the median microseconds of a tick, of
// copying the match and of hashing it. A native build has another rand() and libm, so its matches
// go differently: many short ones, in which no body has come to rest, are alike on average.
#include "core/descriptor.h"
#include "core/match.h"
#include "sys/clock.h"
#include "sys/library.h"

#include <stdio.h>

enum { SEATS = 4, BODIES = 100, MATCHES = 20, TICKS = 300, SAMPLES = MATCHES * TICKS };

static rp_time ticks[SAMPLES], copies[SAMPLES], hashes[SAMPLES];

static int compare_times(const void *a, const void *b) {
    return rp_sign(*(const rp_time *)a - *(const rp_time *)b);
}

static int median(rp_time *times) {
    qsort(times, SAMPLES, sizeof *times, compare_times);
    return (int)times[SAMPLES / 2];
}

static bool play(const rp_game *game, int number, rp_error *error) {
    rp_rules rules = rp_rules_preset(game, 0);
    rules.seat_count = SEATS;
    rules.seed = (uint64_t)number + 1;
    rules.options[RP_FIND_NAME(game->match_options, "crates")] = BODIES - SEATS;
    rp_header header;
    rp_header_init(&header, game, &rules);
    for (int seat = 0; seat < SEATS; seat++)
        header.players[seat] = rp_player_preset(game, "a", true);
    rp_match match, copy = {0};
    if (!rp_match_start(&match, game, &header, error)) return false;
    for (int sample = number * TICKS; sample < (number + 1) * TICKS; sample++) {
        for (int seat = 0; seat < SEATS; seat++) {
            rp_input input = {.present = true};
            rp_match_bot(&match, seat, NULL, &input);
            match.inputs[seat] = input;
        }
        const rp_time start = rp_now();
        rp_match_step(&match);
        const rp_time stepped = rp_now();
        rp_match_copy(&copy, &match);
        const rp_time copied = rp_now();
        rp_match_hash(&match);
        hashes[sample] = rp_now() - copied;
        copies[sample] = copied - stepped;
        ticks[sample] = stepped - start;
    }
    const bool played = !match.over;
    rp_match_free(&match);
    rp_match_free(&copy);
    return played || rp_fail(error, "the match ended early");
}

int main(int argc, char **argv) {
    rp_error error = {"usage: costs MODULE"};
    rp_module module;
    bool played = argc == 2 && rp_module_load(&module, argv[1], &error);
    for (int i = 0; played && i < MATCHES; i++) played = play(module.game, i, &error);
    if (!played) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    printf("{\"tick\": %d, \"copy\": %d, \"hash\": %d}\n", median(ticks), median(copies),
           median(hashes));
    rp_module_unload(&module);
    return EXIT_SUCCESS;
}
