#include "ui/action.h"

#include <math.h>

enum { STICK_PUSHED = 20000, STICK_RELEASED = 12000 };

static const rp_shortcut everywhere[] = {
    {RP_UI_UP, SDLK_UP, "dpup"},
    {RP_UI_DOWN, SDLK_DOWN, "dpdown"},
    {RP_UI_LEFT, SDLK_LEFT, "dpleft"},
    {RP_UI_RIGHT, SDLK_RIGHT, "dpright"},
    {RP_UI_PAGE_UP, SDLK_PAGEUP, "leftshoulder"},
    {RP_UI_PAGE_DOWN, SDLK_PAGEDOWN, "rightshoulder"},
    {RP_UI_FIRST, SDLK_HOME},
    {RP_UI_LAST, SDLK_END},
    {RP_UI_ACCEPT, SDLK_RETURN, "a"},
    {RP_UI_ACCEPT, SDLK_KP_ENTER, "start"},
    {RP_UI_BACK, SDLK_ESCAPE, "b"},
    {RP_UI_ERASE, SDLK_BACKSPACE},
    {0},
};

static bool triggers(const SDL_Event *press, const rp_shortcut *shortcut) {
    if (press->type == SDL_KEYDOWN) return shortcut->key && press->key.keysym.sym == shortcut->key;
    return SDL_GameControllerGetButtonFromString(shortcut->pad) == press->cbutton.button;
}

static int look_up(const SDL_Event *press, const rp_shortcut *shortcuts) {
    while (shortcuts && shortcuts->action && !triggers(press, shortcuts)) shortcuts++;
    return shortcuts ? shortcuts->action : RP_UI_NONE;
}

static rp_ui_action read_press(const SDL_Event *press, const rp_shortcut *shortcuts) {
    int kind = look_up(press, shortcuts);
    return (rp_ui_action){.kind = kind ? kind : look_up(press, everywhere),
                          .by_pad = press->type != SDL_KEYDOWN};
}

static rp_ui_action typed(const char *text) {
    rp_ui_action action = {.kind = RP_UI_TYPE};
    SDL_utf8strlcpy(action.text, text, sizeof action.text);
    action.text[strcspn(action.text, "\r\n")] = '\0';
    return action;
}

static rp_ui_action read_key(const SDL_Event *event, const rp_shortcut *shortcuts) {
    SDL_Keysym key = event->key.keysym;
    if (key.sym == SDLK_v && key.mod & (KMOD_CTRL | KMOD_GUI)) {
        char *clipboard = SDL_GetClipboardText();
        rp_ui_action action = typed(clipboard);
        SDL_free(clipboard);
        return action;
    }
    bool copies = key.sym == SDLK_c && key.mod & (KMOD_CTRL | KMOD_GUI);
    const SDL_Event copy = {.key = {SDL_KEYDOWN, .keysym.sym = SDLK_COPY}};
    rp_ui_action action = read_press(copies ? &copy : event, shortcuts);
    // A key that is still down from the last screen must not also answer this one.
    bool decides = action.kind == RP_UI_ACCEPT || action.kind == RP_UI_BACK;
    return event->key.repeat && decides ? (rp_ui_action){0} : action;
}

static rp_ui_action read_stick(rp_action_reader *reader, const SDL_ControllerAxisEvent *motion) {
    if (motion->axis > SDL_CONTROLLER_AXIS_LEFTY) return (rp_ui_action){0};
    int *lean = &reader->stick_leans[motion->axis], before = *lean;
    if (abs(motion->value) > STICK_PUSHED) *lean = rp_sign(motion->value);
    if (abs(motion->value) < STICK_RELEASED) *lean = 0;
    if (!*lean || *lean == before) return (rp_ui_action){0};
    int toward_less = motion->axis == SDL_CONTROLLER_AXIS_LEFTX ? RP_UI_LEFT : RP_UI_UP;
    return (rp_ui_action){.kind = toward_less + (*lean > 0), .by_pad = true};
}

static rp_hotspot hotspot_at(const rp_action_reader *reader, float x, float y) {
    for (int i = RP_LENGTH(rp_hotspot, &reader->hotspots); i-- > 0;) {
        rp_hotspot spot = RP_ITEMS(rp_hotspot, &reader->hotspots)[i];
        if (x >= spot.area.x && x < spot.area.x + spot.area.width && y >= spot.area.y &&
            y < spot.area.y + spot.area.height) {
            return spot;
        }
    }
    return (rp_hotspot){0};
}

static rp_ui_action action_of(const rp_hotspot *spot, int kind, float x) {
    float fraction = spot->drags ? (x - spot->area.x) / spot->area.width : 0;
    return (rp_ui_action){.kind = kind,
                          .table = spot->table,
                          .cell = spot->cell,
                          .fraction = fminf(fmaxf(fraction, 0), 1)};
}

static rp_ui_action read_click(rp_action_reader *reader, const SDL_MouseButtonEvent *click) {
    if (click->button == SDL_BUTTON_X1) return (rp_ui_action){.kind = RP_UI_BACK};
    if (click->button != SDL_BUTTON_LEFT) return (rp_ui_action){0};
    reader->dragged = hotspot_at(reader, click->x, click->y);
    return action_of(&reader->dragged, reader->dragged.action, click->x);
}

static rp_ui_action read_motion(const rp_action_reader *reader,
                                const SDL_MouseMotionEvent *motion) {
    if (reader->dragged.drags) {
        return action_of(&reader->dragged, reader->dragged.action, motion->x);
    }
    // A window that opens under a resting mouse reports a motion of nothing.
    if (!motion->xrel && !motion->yrel) return (rp_ui_action){0};
    rp_hotspot spot = hotspot_at(reader, motion->x, motion->y);
    return action_of(&spot, RP_UI_POINT, motion->x);
}

rp_ui_action rp_read_action(rp_action_reader *reader, const SDL_Event *event,
                            const rp_shortcut *shortcuts) {
    switch (event->type) {
    case SDL_KEYDOWN: reader->pad_in_use = false; return read_key(event, shortcuts);
    case SDL_CONTROLLERBUTTONDOWN: reader->pad_in_use = true; return read_press(event, shortcuts);
    case SDL_CONTROLLERAXISMOTION: return read_stick(reader, &event->caxis);
    case SDL_TEXTINPUT: return typed(event->text.text);
    case SDL_MOUSEBUTTONDOWN: return read_click(reader, &event->button);
    case SDL_MOUSEMOTION: return read_motion(reader, &event->motion);
    case SDL_MOUSEBUTTONUP: reader->dragged = (rp_hotspot){0}; break;
    case SDL_MOUSEWHEEL:
        if (!event->wheel.y) break;
        return (rp_ui_action){.kind = event->wheel.y > 0 ? RP_UI_PAGE_UP : RP_UI_PAGE_DOWN};
    default: break;
    }
    return (rp_ui_action){0};
}
