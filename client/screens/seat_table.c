#include "screens/seat_table.h"

#include "core/descriptor.h"
#include "screens/option_items.h"

enum { SEAT, PLAYER, CHOICES, RATING, PING, STATE, COLUMNS };
enum { SEAT_ROWS = 6 };

static const rp_room_seat *seat_at(const rp_seat_table *self, int seat) {
    return &self->status->room.seats[seat];
}

static rp_text choices_text(const rp_seat_table *self, const rp_player *player) {
    rp_text all = {""};
    for (int i = 0; i < self->game->seat_options.count; i++) {
        const rp_option *option = &self->game->seat_options.items[i];
        if (!rp_option_applies(option, self->status->room.settings.rules.mode)) continue;
        all = rp_text_of("%s%s%s", all.text, all.text[0] ? ", " : "",
                         rp_option_text(option, player->options[i]).text);
    }
    return all;
}

static rp_text free_seat_text(const rp_room_seat *seat) {
    if (seat->reserved_for[0]) return rp_text_of("Reserved for %s", seat->reserved_for);
    return rp_text_of(seat->reserved ? "Reserved" : "Free");
}

static rp_text cell_text(const void *source, rp_cell cell) {
    const rp_seat_table *self = source;
    const rp_room_seat *seat = seat_at(self, cell.y);
    if (cell.x == SEAT) return rp_text_of("%d", cell.y + 1);
    if (!seat->player.name[0]) return cell.x == PLAYER ? free_seat_text(seat) : (rp_text){""};
    if (cell.x == PLAYER) {
        return rp_text_of("%s%s%s", seat->leads ? "★ " : "", seat->player.name,
                          seat->yours                   ? " (you)"
                          : self->status->muted[cell.y] ? " (muted)"
                                                        : "");
    }
    if (cell.x == CHOICES) return choices_text(self, &seat->player);
    if (cell.x == RATING) {
        rp_rating rating = seat->rating;
        rating.has_change = false;
        return rp_rating_text(rating);
    }
    if (cell.x == PING) return seat->ping_ms ? rp_text_of("%d ms", seat->ping_ms) : (rp_text){""};
    if (seat->away) return (rp_text){"Away"};
    if (!seat->ready) return (rp_text){"Not ready"};
    return rp_text_of(self->status->has_played && !seat->server_bot ? "Rematch" : "Ready");
}

static bool is_free(const rp_table *table, rp_cell cell) {
    return !seat_at(table->source, cell.y)->player.name[0];
}

static bool says_ready(const rp_table *table, rp_cell cell) {
    return cell.x == STATE && seat_at(table->source, cell.y)->ready;
}

void rp_seat_table_begin(rp_seat_table *self, const rp_game *game, const rp_online_status *status) {
    *self = (rp_seat_table){
        {cell_text, self, 0, COLUMNS, .page_rows = SEAT_ROWS, .unfocused = true}, game, status};
}

static void draw_facts(rp_canvas *canvas, rp_rect row, const rp_room_view *view) {
    const rp_room_settings *settings = &view->settings;
    const rp_style style = {RP_COLOR_MUTED, RP_COLOR_PANEL, RP_FONT_SMALL};
    rp_text delay = settings->delay_seconds
                        ? rp_text_of("Spectators %d s behind", settings->delay_seconds)
                        : (rp_text){"No spectators' delay"};
    rp_draw_chip(canvas, &row,
                 view->seats[0].reserved ? "Reserved seats" : rp_access_text(settings), style);
    rp_draw_chip(canvas, &row, delay.text, style);
    if (view->organiser[0]) {
        rp_draw_label(canvas, row, (rp_pen){RP_FONT_SMALL, RP_COLOR_MUTED, RP_ALIGN_RIGHT},
                      rp_text_of("★ %s%s", view->organiser, view->seatless ? " (you)" : "").text);
    }
}

/// So that everyone sees what the leader has changed. Cuts its room off the top of `area`.
static void draw_options(const rp_seat_table *self, rp_canvas *canvas, rp_rect *area) {
    const rp_rules *rules = &self->status->room.settings.rules;
    rp_text all = {""};
    for (int i = 0; i < self->game->match_options.count; i++) {
        const rp_option *option = &self->game->match_options.items[i];
        if (!rp_option_applies(option, rules->mode)) continue;
        all = rp_text_of("%s%s%s: %s", all.text, all.text[0] ? "  ·  " : "", option->title,
                         rp_option_text(option, rules->options[i]).text);
    }
    rp_draw_label(canvas, rp_cut_top(area, all.text[0] ? 30 : 8),
                  (rp_pen){RP_FONT_SMALL, RP_COLOR_MUTED}, all.text);
}

static const rp_table_format *const seats_format = RP_MERGE(
    RP_STYLE(RP_ALL, .color = RP_COLOR_MUTED, .fill = RP_COLOR_PANEL),
    RP_IF(RP_WHERE(is_free), RP_STYLE(RP_ALL, .color = RP_COLOR_FAINT),
          RP_STYLE(RP_COLUMN(PLAYER), .color = RP_COLOR_TEXT)),
    RP_STYLE(RP_WHERE(says_ready), .color = RP_COLOR_GOOD), RP_SIZE_TO_CONTENT, RP_PADDING(7, 7),
    RP_WIDTH(RP_COLUMN(STATE), 92), RP_ALIGN_COLUMNS, RP_STRETCH(RP_COLUMN(PLAYER)),
    RP_RIGHT_TEXT(RP_COLUMN(PING)), RP_RIGHT_TEXT(RP_COLUMN(STATE)), RP_GRID(0, 3));

void rp_draw_seat_table(rp_canvas *canvas, rp_rect *area, const rp_seat_table *self) {
    draw_facts(canvas, rp_cut_top(area, 22), &self->status->room);
    draw_options(self, canvas, area);
    const rp_text series = rp_series_text(&self->status->room);
    if (series.text[0])
        rp_draw_heading(canvas, rp_cut_top(area, 30), (rp_pen){RP_FONT_MENU, RP_COLOR_GOLD},
                        series.text);
    rp_cut_top(area, rp_draw_table(canvas, &self->table, seats_format, *area));
    rp_draw_pager(canvas, &self->table, rp_cut_top(area, self->table.rows > SEAT_ROWS ? 24 : 10));
}
