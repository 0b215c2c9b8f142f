// The server is out of reach, has refused something, or has a different key than before.
#include "screens/screen.h"

enum { RETRY = 1, TRUST, OPTIONS, SETTINGS, MENU };
enum { ACCEPT_KEY = 1 };

static const char *const results[] = {[RETRY] = "retry",
                                      [TRUST] = "retry",
                                      [OPTIONS] = "options",
                                      [SETTINGS] = "settings",
                                      [MENU] = "back"};

static const char *const titles[] = {[RP_NO_CONNECTION] = "No connection",
                                     [RP_REFUSAL] = "Turned away",
                                     [RP_NEW_KEY] = "The server's key has changed"};

static const rp_error new_key_warning = {
    "this is not the key that the server had last time. Either it has been set up anew, or another "
    "computer is posing as it. Ask whoever runs it before you trust the new key"};

typedef struct problem {
    rp_error words;
    rp_text server;
    rp_problem_kind problem_kind;
    rp_menu menu;
} problem;

static void create(void *state, const rp_app_context *context) {
    problem *self = state;
    self->server = rp_text_of("%s", context->settings.server);
    self->problem_kind = context->args.problem_kind;
    self->words = rp_as_sentence(self->problem_kind == RP_NEW_KEY ? &new_key_warning
                                                                  : &context->args.problem);
    rp_menu_begin(&self->menu, 0);
    if (self->problem_kind == RP_REFUSAL && strcmp(context->args.failed_in, "room") == 0) {
        rp_menu_add_button(&self->menu, OPTIONS, "Back to the options");
    }
    if (self->problem_kind != RP_NEW_KEY) rp_menu_add_button(&self->menu, RETRY, "Try again");
    rp_menu_add_button(&self->menu, MENU, "Main menu");
    rp_menu_add_button(&self->menu, SETTINGS, "Settings");
    if (self->problem_kind == RP_NEW_KEY)
        rp_menu_add_button(&self->menu, TRUST, "Trust the new key");
    rp_menu_end(&self->menu);
}

static rp_outcome update(void *state, const rp_event *event) {
    int picked = rp_menu_update(&((problem *)state)->menu, rp_action_in(event)).id;
    return (rp_outcome){results[picked == RP_PICK_BACK ? MENU : picked],
                        picked == TRUST ? ACCEPT_KEY : 0};
}

static void output(const void *state, int effect, rp_app_context *context) {
    (void)state;
    (void)effect;
    context->session.accept_new_key = true;
}

static void render(const void *state, rp_canvas *canvas) {
    const problem *self = state;
    rp_rect body = rp_draw_page(canvas, titles[self->problem_kind], self->server.text,
                                rp_menu_hints(&self->menu));
    rp_rect words = rp_inset(body, 24, 20);
    rp_pen pen = {RP_FONT_MENU - 1};
    rp_rect plate =
        rp_cut_top(&body, rp_draw_paragraph(canvas, words, pen, self->words.message) + 40);
    rp_draw_box(canvas, plate, rp_fade(RP_COLOR_ACCENT, 0.14F));
    pen.color = RP_COLOR_TEXT;
    rp_draw_paragraph(canvas, words, pen, self->words.message);
    rp_cut_top(&body, 24);
    rp_draw_menu(canvas, &self->menu, rp_cut_left(&body, 380));
}

const rp_screen rp_problem_screen = {
    sizeof(problem), .create = create, .update = update, .output = output, .render = render,
};
