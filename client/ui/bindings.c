#include "ui/bindings.h"

/// The keys with names, apart from letters, digits and function keys, whose names are computed.
static const char *const key_names[RP_FIRST_PAD_BUTTON] = {
    [SDL_SCANCODE_LEFT] = "ArrowLeft",
    [SDL_SCANCODE_RIGHT] = "ArrowRight",
    [SDL_SCANCODE_UP] = "ArrowUp",
    [SDL_SCANCODE_DOWN] = "ArrowDown",
    [SDL_SCANCODE_SPACE] = "Space",
    [SDL_SCANCODE_RETURN] = "Enter",
    [SDL_SCANCODE_TAB] = "Tab",
    [SDL_SCANCODE_BACKSPACE] = "Backspace",
    [SDL_SCANCODE_CAPSLOCK] = "CapsLock",
    [SDL_SCANCODE_LSHIFT] = "ShiftLeft",
    [SDL_SCANCODE_RSHIFT] = "ShiftRight",
    [SDL_SCANCODE_LCTRL] = "ControlLeft",
    [SDL_SCANCODE_RCTRL] = "ControlRight",
    [SDL_SCANCODE_LALT] = "AltLeft",
    [SDL_SCANCODE_RALT] = "AltRight",
    [SDL_SCANCODE_GRAVE] = "Backquote",
    [SDL_SCANCODE_MINUS] = "Minus",
    [SDL_SCANCODE_EQUALS] = "Equal",
    [SDL_SCANCODE_LEFTBRACKET] = "BracketLeft",
    [SDL_SCANCODE_RIGHTBRACKET] = "BracketRight",
    [SDL_SCANCODE_BACKSLASH] = "Backslash",
    [SDL_SCANCODE_NONUSBACKSLASH] = "IntlBackslash",
    [SDL_SCANCODE_SEMICOLON] = "Semicolon",
    [SDL_SCANCODE_APOSTROPHE] = "Quote",
    [SDL_SCANCODE_COMMA] = "Comma",
    [SDL_SCANCODE_PERIOD] = "Period",
    [SDL_SCANCODE_SLASH] = "Slash",
    [SDL_SCANCODE_INSERT] = "Insert",
    [SDL_SCANCODE_DELETE] = "Delete",
    [SDL_SCANCODE_HOME] = "Home",
    [SDL_SCANCODE_END] = "End",
    [SDL_SCANCODE_PAGEUP] = "PageUp",
    [SDL_SCANCODE_PAGEDOWN] = "PageDown",
    [SDL_SCANCODE_KP_ENTER] = "NumpadEnter",
    [SDL_SCANCODE_KP_PLUS] = "NumpadAdd",
    [SDL_SCANCODE_KP_MINUS] = "NumpadSubtract",
    [SDL_SCANCODE_KP_MULTIPLY] = "NumpadMultiply",
    [SDL_SCANCODE_KP_DIVIDE] = "NumpadDivide",
    [SDL_SCANCODE_KP_PERIOD] = "NumpadDecimal",
    [RP_FIRST_MOUSE_BUTTON + SDL_BUTTON_LEFT] = "MouseLeft",
    [RP_FIRST_MOUSE_BUTTON + SDL_BUTTON_RIGHT] = "MouseRight",
};

static const char *const pad_button_labels[SDL_CONTROLLER_BUTTON_MAX] = {
    [SDL_CONTROLLER_BUTTON_LEFTSTICK] = "L3",    [SDL_CONTROLLER_BUTTON_RIGHTSTICK] = "R3",
    [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = "LB", [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = "RB",
    [SDL_CONTROLLER_BUTTON_DPAD_UP] = "Pad ↑",   [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = "Pad ↓",
    [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = "Pad ←", [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = "Pad →",
};

/// The negative half, the positive half, and the whole.
static const char *const axis_labels[SDL_CONTROLLER_AXIS_MAX][3] = {
    {"Stick ←", "Stick →", "Stick ↔"},
    {"Stick ↑", "Stick ↓", "Stick ↕"},
    {"Right stick ←", "Right stick →", "Right stick ↔"},
    {"Right stick ↑", "Right stick ↓", "Right stick ↕"},
    {"LT", "LT", "LT"},
    {"RT", "RT", "RT"},
};

static bool is_between(rp_source source, rp_source first, rp_source last) {
    return first <= source && source <= last;
}

static rp_text key_name(rp_source key) {
    if (is_between(key, SDL_SCANCODE_A, SDL_SCANCODE_Z)) {
        return rp_text_of("Key%c", 'A' + key - SDL_SCANCODE_A);
    }
    if (is_between(key, SDL_SCANCODE_1, SDL_SCANCODE_0)) {
        return rp_text_of("Digit%d", (key - SDL_SCANCODE_1 + 1) % 10);
    }
    if (is_between(key, SDL_SCANCODE_KP_1, SDL_SCANCODE_KP_0)) {
        return rp_text_of("Numpad%d", (key - SDL_SCANCODE_KP_1 + 1) % 10);
    }
    if (is_between(key, SDL_SCANCODE_F1, SDL_SCANCODE_F12)) {
        return rp_text_of("F%d", key - SDL_SCANCODE_F1 + 1);
    }
    return key_names[key] ? rp_text_of("%s", key_names[key]) : (rp_text){""};
}

rp_text rp_source_name(rp_source source) {
    if (source < RP_FIRST_PAD_BUTTON) return key_name(source);
    if (source < RP_FIRST_PAD_AXIS) {
        return rp_text_of("%s", SDL_GameControllerGetStringForButton(source - RP_FIRST_PAD_BUTTON));
    }
    if (source < RP_FIRST_HALF_AXIS) {
        return rp_text_of("%s", SDL_GameControllerGetStringForAxis(source - RP_FIRST_PAD_AXIS));
    }
    int half = source - RP_FIRST_HALF_AXIS;
    return rp_text_of("%c%s", half % 2 ? '+' : '-', SDL_GameControllerGetStringForAxis(half / 2));
}

static rp_source find_source(const char *name, rp_source first, rp_source end) {
    for (rp_source source = first; name[0] && source < end; source++) {
        if (SDL_strcasecmp(rp_source_name(source).text, name) == 0) return source;
    }
    return 0;
}

rp_source rp_key_source(const char *name) {
    return find_source(name, 1, RP_FIRST_PAD_BUTTON);
}

rp_source rp_pad_source(const char *name) {
    return find_source(name, RP_FIRST_PAD_BUTTON, RP_SOURCE_COUNT);
}

rp_text rp_key_label(SDL_Keycode key) {
    switch (key) {
    case SDLK_LEFT: return (rp_text){"←"};
    case SDLK_RIGHT: return (rp_text){"→"};
    case SDLK_UP: return (rp_text){"↑"};
    case SDLK_DOWN: return (rp_text){"↓"};
    case SDLK_RETURN: return (rp_text){"Enter"};
    case SDLK_COPY: return (rp_text){"Ctrl+C"};
    case SDLK_ESCAPE: return (rp_text){"Esc"};
    default: return rp_text_of("%s", SDL_GetKeyName(key));
    }
}

rp_text rp_source_label(rp_source source) {
    if (source < RP_FIRST_MOUSE_BUTTON) return rp_key_label(SDL_GetKeyFromScancode(source));
    if (source < RP_FIRST_PAD_BUTTON) {
        return rp_text_of(source == RP_FIRST_MOUSE_BUTTON + SDL_BUTTON_LEFT ? "Click"
                                                                            : "Right click");
    }
    if (source < RP_FIRST_PAD_AXIS) {
        const char *label = pad_button_labels[source - RP_FIRST_PAD_BUTTON];
        return rp_title_text(label ? label : rp_source_name(source).text);
    }
    int half = source - RP_FIRST_HALF_AXIS;
    return rp_text_of("%s", half < 0 ? axis_labels[source - RP_FIRST_PAD_AXIS][2]
                                     : axis_labels[half / 2][half % 2]);
}

rp_binding rp_binding_parse(const char *names, rp_slot slot) {
    rp_binding binding = {0};
    rp_text list = rp_text_of("%s", names ? names : "");
    int count = 0;
    for (char *rest = list.text; rest && count < RP_MAX_ALTERNATIVES;) {
        const char *name = strsep(&rest, ", ");
        rp_source source = slot == RP_SLOT_PAD ? rp_pad_source(name) : rp_key_source(name);
        if (source) binding.sources[count++] = source;
    }
    return binding;
}

rp_text rp_binding_label(const rp_binding *binding) {
    rp_text label = {"–"};
    for (int i = 0; i < RP_MAX_ALTERNATIVES && binding->sources[i]; i++) {
        rp_text next = rp_source_label(binding->sources[i]);
        label = i ? rp_text_of("%s, %s", label.text, next.text) : next;
    }
    return label;
}

/// A prompt says "click" by itself, so a key goes before the mouse.
static rp_source prompted_source(const rp_binding *keys, const rp_binding *pad, bool prefer_pad) {
    if (pad->sources[0] && (prefer_pad || !keys->sources[0])) return pad->sources[0];
    for (int i = 0; i < RP_MAX_ALTERNATIVES && keys->sources[i]; i++) {
        if (keys->sources[i] < RP_FIRST_MOUSE_BUTTON) return keys->sources[i];
    }
    return keys->sources[0];
}

rp_keys rp_keymap_names(const rp_keymap *keymap, bool prefer_pad) {
    rp_keys keys = {0};
    for (int control = 0; control < RP_MAX_CONTROLS; control++) {
        const rp_binding *slots = keymap->controls[control];
        char *const names[] = {keys.names[control], keys.negative_names[control]};
        for (rp_slot slot = 0; slot < RP_SLOT_PAD; slot++) {
            rp_source source = prompted_source(&slots[slot], &slots[RP_SLOT_PAD], prefer_pad);
            if (source)
                SDL_utf8strlcpy(names[slot], rp_source_label(source).text, RP_KEY_NAME_SIZE);
        }
    }
    return keys;
}

/// 1 for the left of the keyboard and for the mouse, 2 for the right.
static int hand_of(rp_source key) {
    static const char left[] = ",Space,Tab,CapsLock,ShiftLeft,ControlLeft,AltLeft,Backquote,"
                               "IntlBackslash,MouseLeft,MouseRight,";
    rp_text name = key_name(key);
    bool is_left = is_between(key, SDL_SCANCODE_A, SDL_SCANCODE_0)
                       ? strchr("12345QWERTASDFGZXCVB", name.text[strlen(name.text) - 1])
                       : strstr(left, rp_text_of(",%s,", name.text).text);
    return is_left ? 1 : 2;
}

bool rp_keymap_binds(const rp_keymap *keymap, rp_source source) {
    for (int control = 0; control < RP_MAX_CONTROLS; control++) {
        for (rp_slot slot = 0; slot < RP_SLOT_PAD; slot++) {
            const rp_source *sources = keymap->controls[control][slot].sources;
            for (int i = 0; i < RP_MAX_ALTERNATIVES; i++) {
                if (sources[i] == source) return true;
            }
        }
    }
    return false;
}

/// A key under that hand which does nothing yet, or 0.
static rp_source spare_key(const rp_keymap *keymap, int hand) {
    static const char *const spares[] = {"KeyQ,KeyE,KeyR,KeyF,KeyC,KeyX",
                                         "Enter,ShiftRight,Slash,Period,Comma,KeyM"};
    rp_binding keys = rp_binding_parse(spares[hand - 1], RP_SLOT_KEYS);
    for (int i = 0; i < RP_MAX_ALTERNATIVES; i++) {
        if (!rp_keymap_binds(keymap, keys.sources[i])) return keys.sources[i];
    }
    return 0;
}

static rp_binding keys_under(const rp_binding *all, int hand) {
    rp_binding kept = {0};
    for (int i = 0, count = 0; i < RP_MAX_ALTERNATIVES && all->sources[i]; i++) {
        if (hand_of(all->sources[i]) == hand) kept.sources[count++] = all->sources[i];
    }
    return kept;
}

static void keep_one_hand(rp_keymap *keymap, const rp_game *game, rp_control_kind kind, int hand) {
    for (int i = 0; i < game->controls.count; i++) {
        for (rp_slot slot = 0; game->controls.items[i].kind == kind && slot < RP_SLOT_PAD; slot++) {
            rp_binding *keys = &keymap->controls[i][slot];
            bool needs_key = keys->sources[0] && hand <= 2;
            *keys = keys_under(keys, hand);
            if (needs_key && !keys->sources[0]) keys->sources[0] = spare_key(keymap, hand);
        }
    }
}

rp_keymap rp_keymap_preset(const rp_game *game, int number) {
    rp_keymap keymap = {0};
    for (int i = 0; i < game->controls.count; i++) {
        const rp_control *control = &game->controls.items[i];
        const char *const lists[] = {control->keys, control->negative_keys, control->pad};
        for (rp_slot slot = 0; slot < RP_SLOT_COUNT; slot++) {
            keymap.controls[i][slot] = rp_binding_parse(lists[slot], slot);
        }
    }
    if (number == RP_ALONE) return keymap;
    keep_one_hand(&keymap, game, RP_BUTTON, number); // Buttons get first pick of spare keys.
    keep_one_hand(&keymap, game, RP_AXIS, number);
    return keymap;
}
