// What this module and its page ask of each other. web/js/client.js is the other side.
#pragma once

#include "online/client.h"

#ifdef __wasm__
#define RP_IMPORT(name) __attribute__((import_module("page"), import_name(#name)))
#define RP_EXPORT(name) __attribute__((export_name(#name)))
#else
#define RP_IMPORT(name)
#define RP_EXPORT(name)
#endif

// The game's build, which is another instance with a memory of its own. A pointer into that memory
// is only passed on, and never followed.

RP_IMPORT(build_descriptor) const rp_game *rp_build_descriptor(void);
/// Room in the build's memory. There is only one, and it lasts until it is asked for again.
RP_IMPORT(build_inbox) void *rp_build_inbox(size_t size);
RP_IMPORT(build_read) void rp_build_read(void *ours, const void *theirs, size_t size);
RP_IMPORT(build_write) void rp_build_write(void *theirs, const void *ours, size_t size);
/// Calls one of the functions of the build's descriptor, which ignores arguments that it lacks.
RP_IMPORT(build_call)
int rp_build_call(uintptr_t function, const void *first, const void *second, uint32_t third);
RP_IMPORT(build_input) const rp_input *rp_build_input(void);
RP_IMPORT(build_show) void rp_build_show(const rp_view *theirs);

// The links to the server.

/// `server` and `port` are empty and 0, unless the page's own server has sent us on.
RP_IMPORT(link_dial) void rp_page_dial(int link, const char *server, int port);
RP_IMPORT(link_hang_up) void rp_page_hang_up(int link);
RP_IMPORT(link_send) void rp_page_send(int link, int channel, const uint8_t *packet, size_t size);
/// Fills in the next event's kind, link, channel and size, and its packet. False if there is none.
RP_IMPORT(link_poll) bool rp_page_poll(int32_t fields[4], uint8_t *packet, size_t capacity);

// For the page. Times are in milliseconds.

/// Begins to connect. An instance has one client, for the one game of its build.
RP_EXPORT(open) rp_client *rp_page_open(const uint8_t seed[32]);
/// `mode`, `seats` and `match_options` do not count in a join by code.
RP_EXPORT(join)
void rp_page_join(rp_client *client, rp_join_kind kind, const char *code, const char *name,
                  int mode, int seats, const int32_t *match_options, const int32_t *seat_options);
typedef enum rp_page_access { RP_ACCESS_OPEN, RP_ACCESS_INVITED, RP_ACCESS_PRIVATE } rp_page_access;
/// Keeps the room's other settings.
RP_EXPORT(configure)
void rp_page_configure(rp_client *client, int mode, int seats, const int32_t *match_options,
                       rp_page_access access, int delay_seconds);
/// Takes in what has arrived, plays the ticks that are due, and sends.
RP_EXPORT(run) void rp_page_run(rp_client *client, double now);
/// Gives the build the view to draw and sound. Returns its blend.
RP_EXPORT(show) float rp_page_show(const rp_client *client, double now);

// JSON, which lasts until the next call. web/js/types.d.ts has the members.

RP_EXPORT(status) const char *rp_page_status(const rp_client *client, double now);
RP_EXPORT(chat) const char *rp_page_chat(const rp_client *client);
RP_EXPORT(phrases) const char *rp_page_phrases(void);
/// As a build describes its own match, or null.
RP_EXPORT(moment) const char *rp_page_moment(const rp_client *client);

static inline rp_time rp_time_of_page(double milliseconds) {
    return (rp_time)(milliseconds * RP_MILLISECOND);
}
