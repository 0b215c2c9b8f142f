#include "ui/notices.h"

#include "sys/logger.h"

#include <math.h>

enum { MAX_WIDTH = 400, MARGIN = 12 };

static void remove_at(rp_notices *notices, int index) {
    memmove(&notices->items[index], &notices->items[index + 1],
            (size_t)(--notices->count - index) * sizeof(rp_notice));
}

void rp_notices_add(rp_notices *notices, rp_notice notice, rp_time now) {
    rp_time reading_time = (rp_time)strlen(notice.words.message) * 50 * RP_MILLISECOND;
    notice.until = now + (notice.is_quoted ? 6 : 2) * RP_SECOND + reading_time;
    // A server may have chosen the words, and they also go to a terminal.
    for (unsigned char *byte = (unsigned char *)notice.words.message; *byte; byte++) {
        if (byte[0] == 0xc2 && byte[1] >= 0x80 && byte[1] < 0xa0) byte[1] = 0xa0;
        if (*byte < ' ' || *byte == 0x7f) *byte = ' ';
    }
    for (int i = 0; i < notices->count; i++) {
        if (strcmp(notices->items[i].words.message, notice.words.message) != 0) continue;
        notices->items[i].until = notice.until;
        return;
    }
    if (notices->count == RP_MAX_NOTICES) remove_at(notices, 0);
    notices->items[notices->count++] = notice;
}

bool rp_notices_expire(rp_notices *notices, rp_time now) {
    int before = notices->count;
    for (int i = before; i-- > 0;) {
        if (notices->items[i].until <= now) remove_at(notices, i);
    }
    return notices->count != before;
}

void rp_notices_log(rp_notices *notices) {
    for (rp_notice *notice = notices->items; notice < notices->items + notices->count; notice++) {
        if (notice->logged) continue;
        rp_say(notice->is_fault ? RP_WARNING : RP_INFO, "%s", notice->words.message);
        notice->logged = true;
    }
}

rp_error rp_as_sentence(const rp_error *error) {
    const char *message = error->message, *last_word = strrchr(message, ' ');
    // A path or an address is left exactly as it is.
    bool starts_with_word = strcspn(message, "/.:") >= strcspn(message, " ");
    bool ends_with_word = !strchr(last_word ? last_word : message, '/');
    rp_error sentence;
    rp_error_set(&sentence, "%s%s", message, ends_with_word ? "." : "");
    if (starts_with_word) sentence.message[0] = (char)SDL_toupper(message[0]);
    return sentence;
}

void rp_draw_notices(rp_canvas *canvas, const rp_notices *notices) {
    rp_rect plate = {.y = MARGIN};
    for (int i = 0; i < notices->count; i++) {
        const rp_notice *notice = &notices->items[i];
        rp_error sentence = notice->is_quoted ? notice->words : rp_as_sentence(&notice->words);
        float width = fminf(MAX_WIDTH, rp_text_width(canvas, sentence.message, RP_FONT_SMALL) + 1);
        plate.width = width + 42;
        plate.x = canvas->width - MARGIN - plate.width;
        rp_rect words = {plate.x + 28, plate.y + 8, width, 0};
        rp_pen pen = {RP_FONT_SMALL};
        plate.height = rp_draw_paragraph(canvas, words, pen, sentence.message) + 16;
        rp_draw_box(canvas, plate, RP_COLOR_RAISED);
        rp_draw_circle(canvas->scene, plate.x + 15, plate.y + 17.5F, 4,
                       notice->is_fault ? RP_COLOR_ACCENT : RP_COLOR_GOOD);
        pen.color = RP_COLOR_TEXT;
        rp_draw_paragraph(canvas, words, pen, sentence.message);
        plate.y += plate.height + 6;
    }
}
