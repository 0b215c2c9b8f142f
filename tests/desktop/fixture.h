// SDL with no screen, a data folder of its own, and a bus whose events a test can wait for.
#pragma once

#include "screens/screen.h"
#include "support/testing.h"

typedef struct fixture {
    char home[64];
    rp_display display;
    rp_bus *bus;
    rp_event *latest[RP_EVENT_KIND_COUNT];
    int counts[RP_EVENT_KIND_COUNT];
    int32_t controls[RP_MAX_PEOPLE][RP_MAX_CONTROLS]; ///< As the CONTROL events have set them.
} fixture;

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

/// Starts the bus, with a listener after the managers that the test has added.
void fixture_start(fixture *f);
/// Closes the bus, and leaves a new one. What was heard stays until that is started.
void fixture_close_bus(fixture *f);
/// Hands SDL's events to the bus, and runs it.
void fixture_pump(fixture *f);
/// Waits a moment. Fails the test once that comes to a minute.
void fixture_wait(int *tries);

#define WAIT_UNTIL(f, condition) \
    for (int tries = 0; fixture_pump(f), !(condition);) fixture_wait(&tries)

/// The data of the latest event of a kind, or NULL.
#define LATEST(f, kind, type) \
    ((const type *)((f)->latest[RP_EVENT_##kind] ? (f)->latest[RP_EVENT_##kind]->data : NULL))

/// Hands a key to the active screen.
void fixture_press(rp_app_context *context, SDL_Keycode key);

/// Writes a file into the replays folder, and returns its path.
rp_path fixture_write_replay(const char *name, rp_bytes bytes);
