#include "screens/screen.h"

enum { NAME = 1, SERVER, VOLUME, FULL_SCREEN, CONTROLS, ACCOUNT };
enum { APPLY = 1 };
enum { VOLUME_STEP = 10 };

static const char *const explanations[] = {
    [NAME] = "What others see. On each server, a name belongs to whoever uses it first. To take "
             "your results with you to a new name, rename yourself under Account.",
    [SERVER] = "HOST or HOST:PORT, for playing online, watching live and the server's replays.",
    [VOLUME] = "Of music and effects.",
    [FULL_SCREEN] = "F11 switches this on any screen.",
    [CONTROLS] =
        "Each game's keys and pad buttons, for playing alone and for sharing this computer.",
    [ACCOUNT] = "Your player on the server: play under your name on another device, remove a "
                "device, or rename yourself.",
};

typedef struct settings_page {
    const rp_settings *settings;
    rp_menu menu;
    rp_menu_result pick;
} settings_page;

static void list_items(settings_page *self) {
    const rp_settings *settings = self->settings;
    rp_menu *menu = &self->menu;
    rp_menu_begin(menu, 0);
    rp_menu_add_value(menu, RP_ITEM_TEXT, NAME, "Name", rp_settings_name(settings, 0));
    rp_menu_add_value(menu, RP_ITEM_TEXT, SERVER, "Server", rp_text_of("%s", settings->server));
    rp_menu_add_value(menu, RP_ITEM_CHOICE, VOLUME, "Volume", rp_text_of("%d%%", settings->volume));
    rp_menu_add_value(menu, RP_ITEM_CHOICE, FULL_SCREEN, "Full screen",
                      rp_text_of(settings->full_screen ? "On" : "Off"));
    rp_menu_add_button(menu, CONTROLS, "Controls…");
    rp_menu_add_button(menu, ACCOUNT, "Account and devices…");
    rp_menu_end(menu);
}

static void create(void *state, const rp_app_context *context) {
    settings_page *self = state;
    self->settings = &context->settings;
    list_items(self);
}

static rp_outcome update(void *state, const rp_event *event) {
    settings_page *self = state;
    self->pick = rp_menu_update(&self->menu, rp_action_in(event));
    list_items(self);
    if (self->pick.id == RP_PICK_BACK) return (rp_outcome){"back"};
    if (self->pick.id == CONTROLS) return (rp_outcome){"controls"};
    if (self->pick.id == ACCOUNT) return (rp_outcome){"account"};
    return (rp_outcome){.effect = self->pick.id ? APPLY : 0};
}

static bool apply(const rp_menu_result *pick, rp_settings *settings, rp_error *error) {
    int volume = (int)rp_clamp(settings->volume + pick->step * VOLUME_STEP, 0, 100);
    switch (pick->id) {
    case NAME: return rp_settings_set_name(settings, 0, pick->text.text, error);
    case SERVER: return rp_settings_set_server(settings, pick->text.text, error);
    default: return rp_settings_set_volume(settings, volume, error);
    }
}

static void output(const void *state, int effect, rp_app_context *context) {
    (void)effect;
    const rp_menu_result *pick = &((const settings_page *)state)->pick;
    rp_error error;
    if (pick->id == FULL_SCREEN) {
        rp_toggle_full_screen(context);
    } else {
        rp_settings_changed(context, apply(pick, &context->settings, &error), &error);
    }
}

static void render(const void *state, rp_canvas *canvas) {
    const settings_page *self = state;
    rp_rect body =
        rp_draw_page(canvas, "Settings", "Reprise " REPRISE_VERSION, rp_menu_hints(&self->menu));
    rp_draw_menu(canvas, &self->menu, rp_cut_left(&body, 560));
    rp_draw_aside(canvas, rp_cut_right(&body, 290),
                  explanations[rp_menu_selected(&self->menu)->id]);
}

const rp_screen rp_settings_screen = {
    sizeof(settings_page), RP_ON(SETTINGS),  .create = create,
    .update = update,      .output = output, .render = render,
};
