#include "managers/input_mapper.h"

#include "managers/model.h"

#include <math.h>

static const float dead_zone = 0.15F, press_level = 0.4F;

/// One person's devices.
typedef struct devices {
    rp_bus *bus;
    const rp_game *game;
    const rp_picture *picture;
    rp_keymap keymap;
    int person, people;
    bool paused;
    float levels[RP_SOURCE_COUNT]; ///< From 0 to 1, or for a whole axis from -1.
    int32_t values[RP_MAX_CONTROLS];
} devices;

static void set_control(devices *self, int control, int32_t value) {
    if (self->values[control] == value) return;
    self->values[control] = value;
    RP_EMIT(self->bus, CONTROL, (&(rp_control_event){self->person, control, value}));
}

static float level_of(const devices *self, int control, rp_slot slot) {
    float strongest = 0;
    const rp_source *sources = self->keymap.controls[control][slot].sources;
    for (int i = 0; i < RP_MAX_ALTERNATIVES && sources[i]; i++) {
        if (fabsf(self->levels[sources[i]]) > fabsf(strongest))
            strongest = self->levels[sources[i]];
    }
    return strongest;
}

static void update_controls(devices *self) {
    for (int i = 0; i < self->game->controls.count; i++) {
        const rp_control *control = &self->game->controls.items[i];
        float level = level_of(self, i, RP_SLOT_KEYS) - level_of(self, i, RP_SLOT_NEGATIVE_KEYS) +
                      level_of(self, i, RP_SLOT_PAD);
        float reach = (float)(level < 0 ? control->min : control->max);
        if (control->kind == RP_BUTTON) set_control(self, i, level > press_level);
        if (control->kind == RP_AXIS) set_control(self, i, lroundf(fminf(fabsf(level), 1) * reach));
    }
}

static void point_at(devices *self, int x, int y) {
    for (int i = 0; self->person == 0 && i < self->game->controls.count; i++) {
        const rp_control *control = &self->game->controls.items[i];
        if (control->kind != RP_POINTER) continue;
        set_control(self, i, rp_picture_pointer(self->picture, control, (rp_vec2){x, y}));
    }
}

static bool holds_pad(const devices *self, SDL_JoystickID pad) {
    int pads = 0, place = 0;
    for (int device = 0; device < SDL_NumJoysticks(); device++) {
        if (SDL_JoystickGetDeviceInstanceID(device) == pad) place = pads;
        pads += SDL_IsGameController(device);
    }
    return self->people == 1 || self->person == rp_max(0, self->people - pads) + place;
}

static void tilt(devices *self, int axis, int position) {
    float push =
        fmaxf(0, ((float)abs(position) / SDL_JOYSTICK_AXIS_MAX - dead_zone) / (1 - dead_zone));
    self->levels[RP_FIRST_PAD_AXIS + axis] = position < 0 ? -push : push;
    self->levels[rp_half_axis(axis, position >= 0)] = push;
    self->levels[rp_half_axis(axis, position < 0)] = 0;
}

static void release_from(devices *self, rp_source first) {
    memset(self->levels + first, 0, (RP_SOURCE_COUNT - first) * sizeof *self->levels);
}

static void take_raw(devices *self, const SDL_Event *raw) {
    switch (raw->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if (!raw->key.repeat) self->levels[raw->key.keysym.scancode] = raw->key.state;
        break;
    case SDL_MOUSEMOTION: point_at(self, raw->motion.x, raw->motion.y); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (raw->button.button > SDL_BUTTON_X2) break;
        point_at(self, raw->button.x, raw->button.y);
        self->levels[RP_FIRST_MOUSE_BUTTON + raw->button.button] = raw->button.state;
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        if (!holds_pad(self, raw->cbutton.which) ||
            raw->cbutton.button >= SDL_CONTROLLER_BUTTON_MAX)
            break;
        self->levels[RP_FIRST_PAD_BUTTON + raw->cbutton.button] = raw->cbutton.state;
        break;
    case SDL_CONTROLLERAXISMOTION:
        if (holds_pad(self, raw->caxis.which)) tilt(self, raw->caxis.axis, raw->caxis.value);
        break;
    case SDL_CONTROLLERDEVICEADDED:
    case SDL_CONTROLLERDEVICEREMOVED: release_from(self, RP_FIRST_PAD_BUTTON); break;
    default: break;
    }
}

/// Keys that are down already count, but for the one that has just answered a menu.
static void take_held_keys(devices *self) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    for (int key = 0; key < SDL_NUM_SCANCODES; key++) self->levels[key] = held[key];
    self->levels[SDL_SCANCODE_RETURN] = self->levels[SDL_SCANCODE_KP_ENTER] = 0;
}

static bool has_pointer(const rp_game *game) {
    for (int i = 0; i < game->controls.count; i++) {
        if (game->controls.items[i].kind == RP_POINTER) return true;
    }
    return false;
}

static void handle(void *component, const rp_event *event) {
    devices *self = component;
    if (event->kind == RP_EVENT_PAUSE) {
        self->paused = *(const bool *)event->data;
        release_from(self, 0);
        if (!self->paused) take_held_keys(self);
        SDL_ShowCursor(self->paused || has_pointer(self->game));
    } else if (!self->paused) {
        take_raw(self, event->data);
    }
    update_controls(self);
}

static void finish(void *component) {
    SDL_StartTextInput();
    SDL_ShowCursor(true);
    free(component);
}

void rp_add_input_mapper(rp_bus *bus, const rp_game *game, const rp_keymap *keymaps, int people,
                         const rp_picture *picture) {
    SDL_StopTextInput(); // An input method would swallow the keys.
    rp_manager *manager = rp_bus_add_manager(bus, RP_MAIN_THREAD);
    for (int person = 0; person < people; person++) {
        devices *self = RP_NEW(devices);
        *self = (devices){bus, game, picture, keymaps[person], person, people};
        rp_manager_add(manager,
                       (rp_component){self, RP_ON(RAW) | RP_ON(PAUSE), handle, .finish = finish});
    }
}
