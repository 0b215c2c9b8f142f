// The player on the server: their name, and the devices that can play under it.
#include "screens/screen.h"

enum { MAKE_CODE = 1, USE_CODE, RENAME, DEVICE };
enum { COPY = RP_UI_OWN };
enum { ASK = 1, LIST, REPORT, COPY_CODE };
enum { PAGE_ROWS = 9 };

/// While a code is on show, the list is asked for this often, to see the new device arrive.
static const rp_time list_interval = 3 * RP_SECOND;

static const rp_shortcut shortcuts[] = {{COPY, SDLK_COPY, "x", "Copy the code"}, {0}};

static const char *const explanations[] = {
    [MAKE_CODE] =
        "Gives a code that works once, for ten minutes. Whoever enters it can play as you.",
    [USE_CODE] = "Makes this device play as the player who gave you the code.",
    [RENAME] = "Your results and devices stay yours. Set the new name on your other devices too.",
    [DEVICE] = "A device that is removed can no longer play as you. Select it twice to remove it.",
};

typedef struct account {
    const rp_settings *settings;
    rp_menu menu;
    rp_account_request request;
    bool waiting; ///< For the answer to that, which another request would replace.
    const rp_account_exchange *exchange;
    rp_account_answer devices;
    rp_text code;
    rp_time list_at;
    int to_remove; ///< The device that has been selected once, or -1.
} account;

static void list_items(account *self) {
    rp_menu *menu = &self->menu;
    rp_menu_begin(menu, PAGE_ROWS);
    rp_menu_add_button(menu, MAKE_CODE, "Link another device");
    rp_menu_add_value(menu, RP_ITEM_TEXT, USE_CODE, "Enter a link code", (rp_text){""});
    rp_menu_add_value(menu, RP_ITEM_TEXT, RENAME, "Rename yourself",
                      rp_settings_name(self->settings, 0));
    for (int i = 0; i < self->devices.device_count; i++) {
        const rp_device *device = &self->devices.devices[i];
        rp_text added = device->added_at ? rp_date_text((uint64_t)device->added_at) : (rp_text){""};
        rp_text name =
            device->is_this_one ? (rp_text){"This device"} : rp_text_of("Device %.8s", device->id);
        rp_menu_add(menu, (rp_menu_item){RP_ITEM_BUTTON, DEVICE, i, name,
                                         i == self->to_remove ? (rp_text){"Remove it?"} : added});
    }
    rp_menu_end(menu);
}

static rp_outcome ask(account *self, rp_account_action action, const char *argument) {
    if (self->waiting) return (rp_outcome){0};
    self->request.action = action;
    SDL_utf8strlcpy(self->request.argument, argument, sizeof self->request.argument);
    self->waiting = true;
    return (rp_outcome){.effect = ASK};
}

static void send_request(rp_account_request request, rp_app_context *context) {
    memcpy(request.name, context->settings.names[0], sizeof request.name);
    RP_EMIT(context->bus, ACCOUNT_REQUEST, &request);
}

static void create(void *state, const rp_app_context *context) {
    account *self = state;
    self->settings = &context->settings;
    self->to_remove = -1;
    list_items(self);
}

static void activate(const void *state, rp_app_context *context) {
    (void)state;
    rp_manager *model = rp_bus_add_manager(context->bus, RP_OWN_THREAD);
    rp_add_online_session(model, &context->session);
    rp_add_account(model, &context->session);
    send_request((rp_account_request){RP_LIST_DEVICES}, context);
}

static rp_ui_action input(const void *state, rp_action_reader *reader, const SDL_Event *raw) {
    return rp_read_action(reader, raw, ((const account *)state)->code.text[0] ? shortcuts : NULL);
}

static rp_outcome take_answer(account *self, const rp_account_exchange *exchange) {
    const rp_account_answer *answer = &exchange->answer;
    self->exchange = exchange;
    if (exchange->request.action == RP_LIST_DEVICES) {
        if (self->devices.granted && answer->device_count != self->devices.device_count) {
            self->code.text[0] = '\0';
            self->to_remove = -1;
        }
        self->devices = *answer;
        return (rp_outcome){0};
    }
    self->waiting = false;
    if (answer->granted) {
        self->code =
            rp_text_of("%s", exchange->request.action == RP_MAKE_LINK_CODE ? answer->text : "");
    }
    return (rp_outcome){.effect = REPORT};
}

static rp_outcome take_action(account *self, const rp_ui_action *action) {
    if (action->kind == COPY) return (rp_outcome){.effect = COPY_CODE};
    const rp_menu_result pick = rp_menu_update(&self->menu, action);
    const rp_menu_item *selected = rp_menu_selected(&self->menu);
    if (selected->id != DEVICE || selected->index != self->to_remove) self->to_remove = -1;
    if (pick.id == RP_PICK_BACK) return (rp_outcome){"back"};
    if (pick.id == MAKE_CODE) return ask(self, RP_MAKE_LINK_CODE, "");
    if (pick.id == USE_CODE && pick.text.text[0])
        return ask(self, RP_USE_LINK_CODE, pick.text.text);
    if (pick.id == RENAME) return ask(self, RP_RENAME, pick.text.text);
    if (pick.id != DEVICE) return (rp_outcome){0};
    self->to_remove = self->to_remove < 0 ? pick.index : -1;
    return self->to_remove < 0 ? ask(self, RP_REMOVE_DEVICE, self->devices.devices[pick.index].id)
                               : (rp_outcome){0};
}

static rp_outcome update(void *state, const rp_event *event) {
    account *self = state;
    if (event->kind == RP_EVENT_TICK) {
        const rp_time elapsed = *(const rp_time *)event->data;
        if (!self->code.text[0] || self->waiting || elapsed < self->list_at) return (rp_outcome){0};
        self->list_at = elapsed + list_interval;
        return (rp_outcome){.effect = LIST};
    }
    rp_outcome outcome = {0};
    if (event->kind == RP_EVENT_ACCOUNT_ANSWER) outcome = take_answer(self, event->data);
    if (event->kind == RP_EVENT_ACTION) outcome = take_action(self, event->data);
    list_items(self);
    return outcome;
}

static void report(const rp_account_exchange *exchange, rp_app_context *context) {
    const rp_account_action action = exchange->request.action;
    rp_error words = {"the device is removed"};
    if (!exchange->answer.granted) {
        rp_error_set(&words, "%s", exchange->answer.text);
        rp_display_notify(&context->display, &words, true);
    } else if (action == RP_USE_LINK_CODE || action == RP_RENAME) {
        const char *name = action == RP_RENAME ? exchange->request.argument : exchange->answer.text;
        rp_settings_changed(context, rp_settings_set_name(&context->settings, 0, name, &words),
                            &words);
        rp_error_set(&words, "you now play as %s", context->settings.names[0]);
        rp_display_notify(&context->display, &words, false);
    } else if (action == RP_REMOVE_DEVICE) {
        rp_display_notify(&context->display, &words, false);
    }
}

static void output(const void *state, int effect, rp_app_context *context) {
    const account *self = state;
    if (effect == ASK) send_request(self->request, context);
    if (effect == REPORT) report(self->exchange, context);
    if (effect == REPORT || effect == LIST)
        send_request((rp_account_request){RP_LIST_DEVICES}, context);
    if (effect == COPY_CODE) rp_copy_to_clipboard(context, "the code", self->code.text);
}

static void render(const void *state, rp_canvas *canvas) {
    const account *self = state;
    rp_text subtitle = rp_text_of("%s  ·  %s", self->settings->names[0], self->settings->server);
    rp_rect body = rp_draw_page(canvas, "Account", subtitle.text, rp_menu_hints(&self->menu));
    if (self->exchange) canvas->title = rp_text_of("Account (%d)", self->devices.device_count);
    rp_rect side = rp_cut_right(&body, 290);
    body.width = 560;
    rp_cut_top(&body, rp_draw_menu(canvas, &self->menu, body) + 14);
    const rp_pen muted = {RP_FONT_LIST, RP_COLOR_MUTED};
    if (!self->devices.granted) {
        rp_error why = {"asking the server"};
        if (self->devices.text[0]) rp_error_set(&why, "%s", self->devices.text);
        rp_draw_paragraph(canvas, rp_inset(body, 16, 0), muted, rp_as_sentence(&why).message);
    }
    if (self->code.text[0]) {
        rp_rect plate = rp_cut_top(&side, 81), hints = rp_hints_area(canvas);
        rp_draw_code(canvas, plate, "Enter this on the other device", self->code.text, COPY);
        if (!self->menu.typing) rp_draw_hints(canvas, rp_cut_right(&hints, 290), shortcuts);
        rp_cut_top(&side, 10);
    }
    rp_draw_aside(canvas, side, explanations[rp_menu_selected(&self->menu)->id]);
}

const rp_screen rp_account_screen = {
    sizeof(account),  RP_ON(ACCOUNT_ANSWER) | RP_ON(SETTINGS) | RP_ON(TICK),
    .create = create, .activate = activate,
    .input = input,   .update = update,
    .output = output, .render = render,
};
