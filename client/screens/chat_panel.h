// A room's chat: its latest lines, and under them a line to type or a quick phrase to pick.
#pragma once

#include "managers/manager.h"
#include "net/room.h"
#include "ui/page.h"

/// A screen that has the panel numbers its own actions from RP_UI_AFTER_CHAT.
enum { RP_UI_CHAT = RP_UI_OWN, RP_UI_PHRASE, RP_UI_AFTER_CHAT };

#define RP_PHRASE_SHORTCUT \
    { RP_UI_PHRASE, SDLK_TAB, "y", "Quick phrase" }

typedef enum rp_chat_entry { RP_NOT_CHATTING, RP_TYPING, RP_PICKING_PHRASE } rp_chat_entry;

/// Zeroed, it is empty.
typedef struct rp_chat_panel {
    const rp_chat_line *lines;
    int line_count;
    rp_chat_entry entry;
    int phrase;
    rp_text draft;
} rp_chat_panel;

/// Takes a CHAT event.
void rp_chat_panel_take(rp_chat_panel *panel, const rp_event *event);

/// Returns whether the action was for the chat. If it sends a line, that is put in `said`.
bool rp_chat_panel_update(rp_chat_panel *panel, const rp_ui_action *action, rp_text *said);

/// NULL unless the chat is taking the keys.
const rp_shortcut *rp_chat_panel_hints(const rp_chat_panel *panel);

void rp_draw_chat_panel(rp_canvas *canvas, rp_rect area, const rp_chat_panel *panel);
