// Taking a match that the player played alone out of the server's lists.
#include "screens/screen.h"

enum { CANCEL = 1, UNLIST };
enum { ASK = 1, REPORT };

typedef struct unlist {
    rp_account_request request;
    rp_text server;
    rp_menu menu;
    bool waiting, failed;
    rp_error words;
} unlist;

static void create(void *state, const rp_app_context *context) {
    unlist *self = state;
    self->request.action = RP_UNLIST_MATCH;
    memcpy(self->request.name, context->settings.names[0], sizeof self->request.name);
    rp_copy_text(self->request.argument, sizeof self->request.argument,
                 context->args.match_to_unlist);
    self->server = rp_text_of("%s", context->settings.server);
    rp_menu_begin(&self->menu, 0);
    rp_menu_add_button(&self->menu, CANCEL, "Keep it listed");
    rp_menu_add_button(&self->menu, UNLIST, "Unlist it");
    rp_menu_end(&self->menu);
}

static void activate(const void *state, rp_app_context *context) {
    (void)state;
    rp_manager *model = rp_bus_add_manager(context->bus, RP_OWN_THREAD);
    rp_add_online_session(model, &context->session);
    rp_add_account(model, &context->session);
}

static rp_outcome finish(unlist *self, bool failed, const char *words) {
    self->failed = failed;
    rp_error_set(&self->words, "%s", words);
    return (rp_outcome){"back", REPORT};
}

static rp_outcome update(void *state, const rp_event *event) {
    unlist *self = state;
    if (event->kind == RP_EVENT_FAILED)
        return finish(self, true, ((const rp_error *)event->data)->message);
    if (event->kind == RP_EVENT_ACCOUNT_ANSWER) {
        const rp_account_answer *answer = &((const rp_account_exchange *)event->data)->answer;
        return finish(self, !answer->granted,
                      answer->granted ? "the match is unlisted" : answer->text);
    }
    const int picked = rp_menu_update(&self->menu, event->data).id;
    if (picked != UNLIST || self->waiting)
        return (rp_outcome){picked && picked != UNLIST ? "back" : NULL};
    self->waiting = true;
    return (rp_outcome){.effect = ASK};
}

static void output(const void *state, int effect, rp_app_context *context) {
    const unlist *self = state;
    if (effect == ASK) RP_EMIT(context->bus, ACCOUNT_REQUEST, &self->request);
    if (effect == REPORT) rp_display_notify(&context->display, &self->words, self->failed);
}

static void render(const void *state, rp_canvas *canvas) {
    const unlist *self = state;
    rp_rect body =
        rp_draw_page(canvas, "Unlist this match?", self->server.text, rp_menu_hints(&self->menu));
    body.width = 620;
    rp_cut_top(&body,
               24 + rp_draw_paragraph(
                        canvas, body, (rp_pen){RP_FONT_MENU - 1, RP_COLOR_MUTED},
                        "A match that you played alone can be taken out of the server's lists and "
                        "leaderboards. This cannot be undone. The replay on this computer stays."));
    body.width = 380;
    rp_cut_top(&body, rp_draw_menu(canvas, &self->menu, body) + 10);
    rp_draw_label(canvas, rp_cut_top(&body, 24), (rp_pen){RP_FONT_LIST, RP_COLOR_ACCENT},
                  self->waiting ? "Asking the server…" : "");
}

const rp_screen rp_unlist_screen = {
    sizeof(unlist),   RP_ON(ACCOUNT_ANSWER) | RP_ON(FAILED),
    .create = create, .activate = activate,
    .update = update, .output = output,
    .render = render,
};
