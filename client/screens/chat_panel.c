#include "screens/chat_panel.h"

#include "online/client.h"
#include "ui/menu.h"

enum { ENTRY_HEIGHT = 32, LONGEST_NAME = 130 };

void rp_chat_panel_take(rp_chat_panel *panel, const rp_event *event) {
    panel->lines = event->data;
    panel->line_count = (int)(event->size / sizeof *panel->lines);
}

static void pick_phrase(rp_chat_panel *panel, int step) {
    int count = 0;
    while (rp_quick_phrases[count]) count++;
    panel->phrase = rp_cycle(panel->phrase, step, 0, count - 1);
    panel->entry = RP_PICKING_PHRASE;
}

bool rp_chat_panel_update(rp_chat_panel *panel, const rp_ui_action *action, rp_text *said) {
    const int kind = action->kind;
    const bool picking = panel->entry == RP_PICKING_PHRASE;
    if (kind == RP_UI_PHRASE) {
        pick_phrase(panel, picking);
    } else if (kind == RP_UI_CHAT ||
               (kind == RP_UI_TYPE && action->text[strspn(action->text, " ")])) {
        panel->entry = RP_TYPING;
        rp_text_edit(&panel->draft, action);
    } else if (!panel->entry || kind >= RP_UI_AFTER_CHAT ||
               (action->table && kind != RP_UI_POINT)) {
        // A click elsewhere counts, and what was typed waits.
        if (action->table) panel->entry = RP_NOT_CHATTING;
        return false;
    } else if (kind == RP_UI_ACCEPT || kind == RP_UI_BACK) {
        if (kind == RP_UI_ACCEPT)
            *said = picking ? rp_text_of("%s", rp_quick_phrases[panel->phrase]) : panel->draft;
        if (!picking) panel->draft.text[0] = '\0';
        panel->entry = RP_NOT_CHATTING;
    } else if (!picking) {
        rp_text_edit(&panel->draft, action);
    } else if (kind >= RP_UI_UP && kind <= RP_UI_RIGHT) {
        pick_phrase(panel, kind == RP_UI_UP || kind == RP_UI_LEFT ? -1 : 1);
    }
    return true;
}

const rp_shortcut *rp_chat_panel_hints(const rp_chat_panel *panel) {
    static const rp_shortcut picking[] = {{RP_UI_ACCEPT, SDLK_RETURN, "a", "Send"},
                                          {RP_UI_RIGHT, SDLK_RIGHT, "dpright", "Another"},
                                          {RP_UI_BACK, SDLK_ESCAPE, "b", "Cancel"},
                                          {0}};
    return panel->entry == RP_TYPING ? rp_typing_hints : panel->entry ? picking : NULL;
}

static void draw_entry(rp_canvas *canvas, rp_rect box, const rp_chat_panel *panel) {
    const bool picking = panel->entry == RP_PICKING_PHRASE;
    rp_draw_box(canvas, box,
                picking        ? RP_COLOR_ACCENT
                : panel->entry ? RP_COLOR_RAISED
                               : RP_COLOR_BACKGROUND);
    rp_canvas_add_hotspot(canvas, (rp_hotspot){box, picking ? RP_UI_ACCEPT : RP_UI_CHAT});
    box = rp_inset(box, 8, 0);
    if (picking) {
        rp_draw_label(canvas, box, (rp_pen){RP_FONT_LIST, RP_COLOR_BACKGROUND, RP_ALIGN_CENTER},
                      rp_quick_phrases[panel->phrase]);
    } else if (!panel->entry && !panel->draft.text[0]) {
        rp_draw_label(canvas, box, (rp_pen){RP_FONT_LIST, RP_COLOR_FAINT}, "Type to chat");
    } else {
        // The end of a long line is what is being typed.
        const rp_text line = rp_text_of("%s%s", panel->draft.text, panel->entry ? "|" : "");
        int start = (int)strlen(line.text);
        while (start && rp_text_width(canvas, line.text + rp_character_start(line.text, start - 1),
                                      RP_FONT_LIST) <= box.width) {
            start = rp_character_start(line.text, start - 1);
        }
        rp_draw_label(canvas, box,
                      (rp_pen){RP_FONT_LIST, panel->entry ? RP_COLOR_ACCENT : RP_COLOR_MUTED},
                      line.text + start);
    }
}

/// Draws it at the bottom of `area`, if it fits there. Returns its height.
static float draw_line(rp_canvas *canvas, rp_rect area, const rp_chat_line *line) {
    if (line->kind == RP_CHAT_NOTICE) return 0;
    const bool is_players = line->kind == RP_CHAT_PLAYER;
    const char *name = is_players ? line->name : "Announcement";
    rp_pen pen = {RP_FONT_SMALL + 1};
    rp_rect speaker =
        rp_cut_left(&area, SDL_min(rp_text_width(canvas, name, pen.size), LONGEST_NAME));
    rp_cut_left(&area, 8);
    const float height = rp_draw_paragraph(canvas, area, pen, line->text);
    if (height > area.height) return height;
    speaker.y = area.y += area.height - height;
    speaker.height = rp_draw_paragraph(canvas, area, pen, "|");
    rp_draw_label(canvas, speaker,
                  (rp_pen){pen.size, is_players ? RP_COLOR_MUTED : RP_COLOR_ACCENT}, name);
    pen.color = is_players ? RP_COLOR_TEXT : RP_COLOR_ACCENT;
    return rp_draw_paragraph(canvas, area, pen, line->text);
}

void rp_draw_chat_panel(rp_canvas *canvas, rp_rect area, const rp_chat_panel *panel) {
    rp_draw_card(canvas, area, RP_COLOR_PANEL);
    area = rp_inset(area, 6, 6);
    rp_rect lines = rp_inset(rp_cut_top(&area, area.height - ENTRY_HEIGHT), 8, 3);
    draw_entry(canvas, area, panel);
    for (int i = panel->line_count; i-- > 0 && lines.height > 0;) {
        lines.height -= draw_line(canvas, lines, &panel->lines[i]);
    }
}
