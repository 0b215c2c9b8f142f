// A menu: a table of labels and values. A screen lists its items afresh whenever they may have
// changed. The menu keeps any text that is being typed, and the selection stays with its item.
#pragma once

#include "ui/table_format.h"

typedef enum rp_item_kind {
    RP_ITEM_BUTTON,
    RP_ITEM_CHOICE, ///< Left and right step its value.
    RP_ITEM_TEXT,   ///< Its value can be typed.
    RP_ITEM_NUMBER, ///< Both.
    RP_ITEM_FIXED,  ///< Only shown.
} rp_item_kind;

typedef struct rp_menu_item {
    rp_item_kind kind;
    int id;    ///< Not 0.
    int index; ///< Tells apart the items of one id.
    rp_text label, value;
} rp_menu_item;

enum { RP_MAX_ITEMS = 96 };

/// Zeroed, it is empty. It must not move once it has items.
typedef struct rp_menu {
    rp_table table;
    rp_menu_item items[RP_MAX_ITEMS];
    int selected_id, selected_index; ///< While the items are being listed.
    bool typing;
    bool replacing; ///< The next key replaces all of `draft`.
    rp_text draft;
} rp_menu;

/// Begins the list of items. `page_rows` 0 shows all.
void rp_menu_begin(rp_menu *menu, int page_rows);
void rp_menu_add(rp_menu *menu, rp_menu_item item);
void rp_menu_add_button(rp_menu *menu, int id, const char *label);
/// An item with a value.
void rp_menu_add_value(rp_menu *menu, rp_item_kind kind, int id, const char *label, rp_text value);
void rp_menu_end(rp_menu *menu);

/// NULL if there is none.
const rp_menu_item *rp_menu_selected(const rp_menu *menu);

enum { RP_PICK_NOTHING = 0, RP_PICK_BACK = -1 }; ///< Besides the items' ids.

/// What the player did with a menu.
typedef struct rp_menu_result {
    int id, index;
    int step;      ///< 1 or -1; 0 if the value was typed.
    bool accepted; ///< By Enter or a click, as opposed to a choice's arrows.
    rp_text text;  ///< What was typed.
} rp_menu_result;

/// `action` may be NULL.
rp_menu_result rp_menu_update(rp_menu *menu, const rp_ui_action *action);

/// Returns its height.
float rp_draw_menu(rp_canvas *canvas, const rp_menu *menu, rp_rect area);
float rp_menu_height(const rp_menu *menu);

extern const rp_shortcut rp_typing_hints[];

/// The hints for the selected item.
const rp_shortcut *rp_menu_hints(const rp_menu *menu);

/// `value` plus `step`, going round from `max` to `min` and back.
int32_t rp_cycle(int32_t value, int step, int32_t min, int32_t max);
