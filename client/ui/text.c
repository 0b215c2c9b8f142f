#include "ui/text.h"

#include "core/descriptor.h"

#include <time.h>

rp_text rp_text_of(const char *format, ...) {
    char whole[RP_TEXT_SIZE + 1];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(whole, sizeof whole, format, arguments);
    va_end(arguments);
    rp_text text = {""};
    memcpy(text.text, whole, rp_character_start(whole, (int)rp_clamp(length, 0, RP_TEXT_SIZE - 1)));
    return text;
}

int rp_character_start(const char *text, int offset) {
    while (offset > 0 && (text[offset] & 0xc0) == 0x80) offset--;
    return offset;
}

bool rp_text_edit(rp_text *draft, const rp_ui_action *action) {
    enum { MAX_TYPED_BYTES = 200 };
    static const char pad_letters[] =
        "abcdefghijklmnopqrstuvwxyz0123456789 .:-_ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const int length = (int)strlen(draft->text), count = (int)strlen(pad_letters);
    const int pad = action->by_pad ? action->kind : RP_UI_NONE;
    char *last = draft->text + (length ? rp_character_start(draft->text, length - 1) : 0);
    if (action->kind == RP_UI_TYPE || pad == RP_UI_RIGHT) {
        SDL_utf8strlcpy(draft->text + length, pad ? "a" : action->text,
                        rp_max(1, MAX_TYPED_BYTES + 1 - length));
    } else if (action->kind == RP_UI_ERASE || pad == RP_UI_LEFT) {
        *last = '\0';
    } else if (pad == RP_UI_UP || pad == RP_UI_DOWN) {
        const char *found = *last ? strchr(pad_letters, *last) : NULL;
        const int step = pad == RP_UI_DOWN ? 1 : count - 1;
        last[0] = pad_letters[found ? (found - pad_letters + step) % count : 0];
        last[1] = '\0';
    } else {
        return false;
    }
    return true;
}

rp_text rp_title_text(const char *identifier) {
    rp_text title = rp_text_of("%s", identifier);
    title.text[0] = (char)SDL_toupper(title.text[0]);
    for (char *gap; (gap = strchr(title.text, '_'));) *gap = ' ';
    return title;
}

rp_text rp_duration_text(uint32_t ticks, uint32_t tick_rate) {
    uint32_t seconds = tick_rate ? ticks / tick_rate : 0, minutes = seconds / 60;
    return minutes < 60 ? rp_text_of("%u:%02u", minutes, seconds % 60)
                        : rp_text_of("%u:%02u:%02u", minutes / 60, minutes % 60, seconds % 60);
}

rp_text rp_column_text(const rp_game *game, int column, int32_t value) {
    if (column < 0 || game->columns.items[column].unit != RP_UNIT_TICKS)
        return rp_text_of("%d", value);
    const uint32_t ticks = (uint32_t)rp_max(0, value), rate = rp_game_tick_rate(game);
    return rp_text_of("%s.%02u", rp_duration_text(ticks, rate).text, ticks % rate * 100 / rate);
}

int rp_ranking_column(const rp_game *game, int mode) {
    const char *name = mode < 0 ? NULL : game->modes.items[mode].ranked_by;
    return name ? RP_FIND_NAME(game->columns, name) : -1;
}

rp_text rp_place_text(int place) {
    static const char *const endings[] = {"th", "st", "nd", "rd"};
    const int last = place / 10 % 10 == 1 ? 0 : place % 10;
    return rp_text_of("%d%s", place, endings[last > 0 && last < RP_COUNT(endings) ? last : 0]);
}

rp_text rp_date_text(uint64_t seconds_since_1970) {
    rp_text date = {""};
    time_t moment = (time_t)seconds_since_1970;
    struct tm local;
    if (localtime_r(&moment, &local)) strftime(date.text, sizeof date.text, "%F %R", &local);
    return date;
}

rp_text rp_option_text(const rp_option *option, int32_t value) {
    bool named = value >= 0 && value < option->choices.count;
    return named ? rp_title_text(option->choices.items[value]) : rp_text_of("%d", value);
}

rp_text rp_game_text(const rp_game *game, const char *game_name, const char *mode_name) {
    int mode = game ? RP_FIND_NAME(game->modes, mode_name) : -1;
    if (mode < 0) return rp_text_of("%s%s%s", game_name, mode_name[0] ? " · " : "", mode_name);
    if (game->modes.count == 1) return rp_text_of("%s", game->title);
    return rp_text_of("%s · %s", game->title, game->modes.items[mode].title);
}
