#include "fixture.h"

#include "managers/recorder.h"

#include <ftw.h>

enum { MAX_TRIES = 60000, OPEN_FOLDERS = 8 };

/// SDL does not free all that it asks D-Bus for.
const char *__lsan_default_suppressions(void);  // NOLINT(bugprone-reserved-identifier)
const char *__lsan_default_suppressions(void) { // NOLINT(bugprone-reserved-identifier)
    return "leak:libdbus-1.so";
}

int fixture_set_up(void **state) {
    fixture *f = *state = RP_NEW(fixture);
    rp_copy_text(f->home, sizeof f->home, P_tmpdir "/reprise-XXXXXX");
    assert_non_null(mkdtemp(f->home));
    setenv("XDG_DATA_HOME", f->home, true);
    setenv("SDL_VIDEODRIVER", "dummy", true);
    setenv("SDL_AUDIODRIVER", "dummy", true);
    setenv("SDL_RENDER_DRIVER", "software", true);
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", true);
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    rp_error error;
    if (!rp_display_open(&f->display, false, &error)) fail_msg("%s", error.message);
    f->display.notices.count = 0;
    f->bus = rp_bus_create();
    return 0;
}

static void forget_events(fixture *f) {
    for (int kind = 0; kind < RP_EVENT_KIND_COUNT; kind++) {
        rp_event_drop(f->latest[kind]);
        f->latest[kind] = NULL;
        f->counts[kind] = 0;
    }
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

int fixture_tear_down(void **state) {
    fixture *f = *state;
    rp_bus_close(f->bus);
    forget_events(f);
    rp_display_close(&f->display);
    int status = nftw(f->home, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(f);
    return status;
}

static void hear(void *component, const rp_event *event) {
    fixture *f = component;
    const rp_control_event *moved = rp_event_data(event, RP_EVENT_CONTROL);
    if (moved) f->controls[moved->person][moved->control] = moved->value;
    rp_event_drop(f->latest[event->kind]);
    f->latest[event->kind] = rp_event_hold(event);
    f->counts[event->kind]++;
}

void fixture_start(fixture *f) {
    forget_events(f);
    rp_manager_add(rp_add_display(f->bus, &f->display), (rp_component){f, UINT32_MAX, hear});
    rp_bus_start(f->bus);
}

void fixture_close_bus(fixture *f) {
    rp_bus_close(f->bus);
    f->bus = rp_bus_create();
}

void fixture_pump(fixture *f) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type != RP_SDL_WAKE) RP_EMIT(f->bus, RAW, &event);
    }
    rp_bus_pump(f->bus);
}

void fixture_wait(int *tries) {
    if (++*tries > MAX_TRIES) fail_msg("what was waited for did not happen");
    rp_sleep(RP_MILLISECOND);
}

void fixture_press(rp_app_context *context, SDL_Keycode key) {
    RP_EMIT(context->bus, RAW, (&(SDL_Event){.key = {SDL_KEYDOWN, .keysym.sym = key}}));
    rp_bus_pump(context->bus);
}

rp_path fixture_write_replay(const char *name, rp_bytes bytes) {
    rp_path folder;
    rp_error error;
    assert_true(rp_replays_folder(&folder, &error));
    rp_path path = rp_path_of("%s/%s", folder.text, name);
    FILE *file = fopen(path.text, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes.data, 1, bytes.size, file), bytes.size);
    assert_int_equal(fclose(file), 0);
    return path;
}
