#include "tower.h"

typedef enum section_kind { STAIRS, ZIGZAG, BLOCKS, LEDGES } section_kind;

enum {
    EASY_SECTIONS = 3, ///< Their landings span the whole tower, and their platforms are wider.
    BEGINNERS_WIDTH = 50,
    HARDEST_SECTION = 70, ///< Platforms narrow until here.
};

/// From `easy` at the ground to `hard` at the hardest section.
static int32_t by_difficulty(int32_t section, int32_t easy, int32_t hard) {
    return easy + (hard - easy) * (int32_t)rp_min(section, HARDEST_SECTION) / HARDEST_SECTION;
}

static platform centred(platform_kind kind, int32_t centre, int32_t width) {
    int32_t left = (int32_t)rp_clamp(centre - width / 2, 0, TOWER_WIDTH - width);
    return (platform){kind, left, left + width};
}

static section_kind draw_kind(rp_random *random, int32_t section) {
    static const section_kind deck[] = {STAIRS, ZIGZAG, STAIRS, ZIGZAG, BLOCKS, LEDGES, LEDGES};
    // A card is added with each section, so the harder kinds come in one by one.
    return deck[rp_random_below(random, (int32_t)rp_min(section + 2, RP_COUNT(deck)))];
}

/// Goes from -`reach` to `reach` and back as `step` grows.
static int32_t to_and_fro(int32_t step, int32_t reach) {
    return (int32_t)rp_abs(step % (4 * reach) - 2 * reach) - reach;
}

platform tower_platform(uint64_t tower, int32_t floor) {
    const platform none = {NO_PLATFORM};
    const int32_t section = floor / SECTION_FLOORS, step = floor % SECTION_FLOORS;
    const int32_t middle = TOWER_WIDTH / 2;
    if (floor < 0) return none;
    if (step == 0) {
        int32_t width = section < EASY_SECTIONS ? TOWER_WIDTH : by_difficulty(section, 760, 400);
        return centred(PLAIN_PLATFORM, middle, width);
    }

    rp_random random = {tower + (uint64_t)section * UINT64_C(0xd1b54a32d192ed03)};
    const section_kind kind = draw_kind(&random, section);
    const int32_t phase = rp_random_below(&random, 8);
    const int32_t shift = rp_random_between(&random, -100, 100);
    random.state += (uint64_t)step;
    const int32_t width =
        by_difficulty(section, 300, 110) * rp_random_between(&random, 7, 13) / 10 +
        BEGINNERS_WIDTH * (int32_t)rp_max(EASY_SECTIONS - section, 0);
    const int32_t side = (step + phase) % 2 ? 1 : -1;

    switch (kind) {
    case STAIRS: return centred(PLAIN_PLATFORM, middle + 200 * to_and_fro(step + phase, 2), width);
    case ZIGZAG: return centred(PLAIN_PLATFORM, middle + shift + side * (70 + width / 2), width);
    case BLOCKS:
        if (step % 2) return none;
        return centred(BOOST_BLOCK, middle + shift + 150 * to_and_fro(step / 2 + phase, 1), width);
    case LEDGES:
        if (step != LEDGE_FLOORS) return none;
        return centred(HIGH_LEDGE, middle + side * TOWER_WIDTH,
                       by_difficulty(section, 520, 280) + width);
    }
    return none;
}
