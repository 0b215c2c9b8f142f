#include "managers/settings.h"

#include "core/host_port.h"
#include "format/name.h"
#include "online/client.h"
#include "sys/bundle.h"

enum { MAX_FILE_SIZE = 1 << 20, DEFAULT_VOLUME = 80 };

static const char file_name[] = "settings.json", byte_order_mark[] = "\xef\xbb\xbf";
static const char *const slot_names[] = {"keys", "negative_keys", "pad"};

static rp_text name_field(int person) {
    return person ? rp_text_of("name_%d", person + 1) : (rp_text){"name"};
}

static rp_text keymap_field(const rp_game *game, int number) {
    return number == RP_ALONE ? rp_text_of("%s", game->name)
                              : rp_text_of("%s player %d", game->name, number);
}

bool rp_clean_server(const char *typed, char server[RP_TEXT_SIZE], rp_error *error) {
    rp_host_port address;
    // A wrong port is kept, and reported on connecting.
    if (!rp_host_port_parse(typed, &address, error) && !address.text[0]) {
        return rp_fail(error, "a server is HOST or HOST:PORT");
    }
    rp_copy_text(server, RP_TEXT_SIZE, address.text);
    return true;
}

static json_t *parse(const char *text, json_error_t *fault) {
    if (strstr(text, byte_order_mark) == text) text += strlen(byte_order_mark);
    char first = text[strspn(text, " \t\r\n")];
    *fault = (json_error_t){.line = 1, .text = "an object is expected"};
    return !first ? json_object() : first == '{' ? json_loads(text, 0, fault) : NULL;
}

/// Each change begins with this too, so that it undoes nothing that another window or an editor has
/// saved, and never replaces a file that could not be understood.
static bool read_file(rp_settings *settings, rp_path *path, rp_error *error) {
    if (!rp_data_path(file_name, path, error)) return false;
    if (!rp_file_status_of(path->text).exists) return true;
    rp_buffer text = {0};
    json_error_t fault;
    bool read = rp_file_read(path->text, MAX_FILE_SIZE, &text, error);
    json_t *file = read ? parse((const char *)text.data, &fault) : NULL;
    rp_buffer_free(&text);
    if (!file) {
        return read && rp_fail(error, "the settings are damaged at line %d (%s); mend or delete %s",
                               fault.line, fault.text, path->text);
    }
    json_decref(settings->file);
    settings->file = file;
    return true;
}

static bool is_binding(const json_t *names, rp_slot slot) {
    if (!json_is_string(names)) return false;
    rp_text list = rp_text_of("%s", json_string_value(names));
    for (char *rest = list.text; rest;) {
        const char *name = strsep(&rest, ", ");
        if (name[0] && !rp_binding_parse(name, slot).sources[0]) return false;
    }
    return true;
}

static bool is_control(const json_t *control) {
    bool valid = json_is_object(control);
    for (rp_slot slot = 0; slot < RP_SLOT_COUNT; slot++) {
        const json_t *names = json_object_get(control, slot_names[slot]);
        valid &= !names || is_binding(names, slot);
    }
    return valid;
}

/// Returns the place of one that cannot be understood, or an empty text.
static rp_text check_controls(json_t *all) {
    const char *owner, *name;
    json_t *keymap, *control;
    json_object_foreach(all, owner, keymap) {
        if (!json_is_object(keymap)) return rp_text_of("controls/%s", owner);
        json_object_foreach(keymap, name, control) {
            if (!is_control(control)) return rp_text_of("controls/%s/%s", owner, name);
        }
    }
    return rp_text_of("%s", all && !json_is_object(all) ? "controls" : "");
}

/// Returns the name of a field that has an impossible value, or an empty text.
static rp_text take_fields(rp_settings *settings) {
    rp_text refused = check_controls(json_object_get(settings->file, "controls"));
    rp_error unused;
    for (int person = 0; person < RP_MAX_PEOPLE; person++) {
        json_t *name = json_object_get(settings->file, name_field(person).text);
        char clean[RP_NAME_SIZE];
        if (json_is_string(name) && rp_name_clean(json_string_value(name), clean, &unused)) {
            memcpy(settings->names[person], clean, sizeof clean);
        } else if (name) {
            refused = name_field(person);
        }
    }
    json_t *server = json_object_get(settings->file, "server");
    if (server && (!json_is_string(server) ||
                   !rp_clean_server(json_string_value(server), settings->server, &unused))) {
        refused = (rp_text){"server"};
    }
    json_t *volume = json_object_get(settings->file, "volume");
    if (json_is_number(volume) && json_number_value(volume) >= 0 &&
        json_number_value(volume) <= 100) {
        settings->volume = (int)json_number_value(volume);
    } else if (volume) {
        refused = (rp_text){"volume"};
    }
    json_t *full_screen = json_object_get(settings->file, "full_screen");
    settings->full_screen = json_is_true(full_screen);
    return full_screen && !json_is_boolean(full_screen) ? (rp_text){"full_screen"} : refused;
}

bool rp_settings_load(rp_settings *settings, rp_error *error) {
    *settings = (rp_settings){.names = {"player"}, .volume = DEFAULT_VOLUME, .file = json_object()};
    rp_copy_text(settings->server, sizeof settings->server, rp_this_bundle.server);
    rp_error name_error;
    bool named = rp_default_name(settings->names[0], &name_error);
    rp_path path;
    if (!read_file(settings, &path, error)) return false;
    rp_text refused = take_fields(settings);
    if (!refused.text[0]) return named || rp_fail(error, "%s", name_error.message);
    return rp_fail(error, "the setting \"%s\" has an impossible value, and is ignored, in %s",
                   refused.text, path.text);
}

void rp_settings_free(rp_settings *settings) {
    json_decref(settings->file);
    settings->file = NULL;
}

/// `readable` is what read_file() said before the change.
static bool save(const rp_settings *settings, const rp_path *path, bool readable, rp_error *error) {
    char *json = json_dumps(settings->file, JSON_INDENT(2));
    rp_buffer text = {0};
    rp_buffer_print(&text, "%s\n", json);
    bool saved =
        readable && rp_file_write(path->text, rp_buffer_bytes(&text), RP_FILE_ORDINARY, error);
    rp_buffer_free(&text);
    free(json);
    return saved || rp_fail_in(error, "the change is not saved");
}

static bool store(rp_settings *settings, const char *field, json_t *value, rp_error *error) {
    rp_path path;
    bool readable = read_file(settings, &path, error);
    json_object_set_new(settings->file, field, value);
    return save(settings, &path, readable, error);
}

bool rp_settings_set_name(rp_settings *settings, int person, const char *typed, rp_error *error) {
    char name[RP_NAME_SIZE];
    if (!rp_name_clean(typed, name, error)) return false;
    memcpy(settings->names[person], name, sizeof name);
    return store(settings, name_field(person).text, json_string(name), error);
}

bool rp_settings_set_server(rp_settings *settings, const char *typed, rp_error *error) {
    return rp_clean_server(typed, settings->server, error) &&
           store(settings, "server", json_string(settings->server), error);
}

bool rp_settings_set_volume(rp_settings *settings, int volume, rp_error *error) {
    settings->volume = volume;
    return store(settings, "volume", json_integer(volume), error);
}

bool rp_settings_set_full_screen(rp_settings *settings, bool full_screen, rp_error *error) {
    settings->full_screen = full_screen;
    return store(settings, "full_screen", json_boolean(full_screen), error);
}

rp_text rp_settings_name(const rp_settings *settings, int person) {
    if (settings->names[person][0]) return rp_text_of("%s", settings->names[person]);
    const char *own = settings->names[0];
    int length = (int)strlen(own);
    while (length && SDL_utf8strnlen(own, length) > RP_MAX_NAME_LENGTH - strlen("-2")) {
        length = rp_character_start(own, length - 1);
    }
    return rp_text_of("%.*s-%d", length, own, person + 1);
}

/// The object under `field`, which is made if there is none.
static json_t *object_in(json_t *parent, const char *field) {
    if (!json_is_object(json_object_get(parent, field))) {
        json_object_set_new(parent, field, json_object());
    }
    return json_object_get(parent, field);
}

static void store_binding(json_t *keymap, const rp_control *control, rp_slot slot,
                          const rp_binding *binding) {
    rp_text names = {""};
    for (int i = 0; i < RP_MAX_ALTERNATIVES; i++) {
        if (!binding->sources[i]) continue;
        names = rp_text_of("%s%s%s", names.text, names.text[0] ? "," : "",
                           rp_source_name(binding->sources[i]).text);
    }
    json_object_set_new(object_in(keymap, control->name), slot_names[slot],
                        json_string(names.text));
}

static bool take_source_from(rp_binding *binding, rp_source source) {
    bool had = false;
    for (int i = 0; i < RP_MAX_ALTERNATIVES; i++) {
        if (binding->sources[i] != source) continue;
        binding->sources[i] = 0;
        had = true;
    }
    return had;
}

static void rebind(rp_settings *settings, rp_rebinding change) {
    json_t *all = object_in(settings->file, "controls");
    rp_text field = keymap_field(change.game, change.number);
    if (!change.source) {
        json_object_del(all, field.text);
        return;
    }
    const rp_control *controls = change.game->controls.items;
    rp_keymap keymap = rp_settings_keymap(settings, change.game, change.number);
    json_t *stored = object_in(all, field.text);
    for (int i = 0; i < change.game->controls.count; i++) {
        for (rp_slot slot = 0; slot < RP_SLOT_COUNT; slot++) {
            rp_binding *binding = &keymap.controls[i][slot];
            if (take_source_from(binding, change.source)) {
                store_binding(stored, &controls[i], slot, binding);
            }
        }
    }
    store_binding(stored, &controls[change.control], change.slot, &(rp_binding){{change.source}});
}

bool rp_settings_rebind(rp_settings *settings, rp_rebinding change, rp_error *error) {
    rp_path path;
    bool readable = read_file(settings, &path, error);
    rebind(settings, change);
    return save(settings, &path, readable, error);
}

rp_keymap rp_settings_keymap(const rp_settings *settings, const rp_game *game, int number) {
    rp_keymap keymap = rp_keymap_preset(game, number);
    json_t *stored = json_object_get(json_object_get(settings->file, "controls"),
                                     keymap_field(game, number).text);
    for (int i = 0; i < game->controls.count; i++) {
        json_t *control = json_object_get(stored, game->controls.items[i].name);
        for (rp_slot slot = 0; slot < RP_SLOT_COUNT; slot++) {
            const json_t *names = json_object_get(control, slot_names[slot]);
            if (!is_binding(names, slot)) continue;
            keymap.controls[i][slot] = rp_binding_parse(json_string_value(names), slot);
        }
    }
    return keymap;
}
