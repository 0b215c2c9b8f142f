// What a link to a match shows where it is pasted: some words, and a picture of its result. Both
// come from the match's object alone, so they tell no more than its page does.
#pragma once

#include "core/header.h"
#include "model/game_version.h"
#include "preview/fonts.h"

enum { RP_CARD_WIDTH = 1200, RP_CARD_HEIGHT = 630, RP_CARD_ROWS = 4, RP_CARD_TEXT_SIZE = 256 };

typedef struct rp_card_row {
    char name[RP_NAME_SIZE];
    int place, score;
} rp_card_row;

/// Equal cards have equal bytes.
typedef struct rp_card {
    char site[RP_CARD_TEXT_SIZE], game[RP_CARD_TEXT_SIZE], mode[RP_CARD_TEXT_SIZE];
    char title[RP_CARD_TEXT_SIZE + 4 * RP_NAME_SIZE]; ///< Such as "Heights: Ann, Bob".
    char status[48];                                  ///< Such as "Finished in 2:31".
    char day[16];
    bool live, decided, is_private;
    int player_count;
    rp_card_row rows[RP_CARD_ROWS]; ///< The first few, by place.
} rp_card;

/// `game_version` may be NULL.
void rp_card_describe(rp_card *card, const json_t *match, const rp_game_version *game_version,
                      const char *site);

/// Appends a line such as "Race · Finished in 2:31 · Ann: 120 · Bob: 80".
void rp_card_summarize(const rp_card *card, rp_buffer *text);

/// Appends the picture as a PNG file.
void rp_card_draw(const rp_card *card, rp_fonts *fonts, rp_buffer *png);
