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
