// Calls the game's functions for the host, from inside the sandbox.
#include "guest.h"

#include <stdlib.h>
#include <string.h>

#define SAME_SIZE(name) _Static_assert(sizeof(rp_guest_##name) == sizeof(rp_##name), #name)
SAME_SIZE(mode);
SAME_SIZE(option);
SAME_SIZE(control);
SAME_SIZE(column);
SAME_SIZE(field);
SAME_SIZE(asset);
SAME_SIZE(game);
SAME_SIZE(setup);
SAME_SIZE(view);
SAME_SIZE(element);
SAME_SIZE(sounds);
_Static_assert(sizeof(rp_exchange) <= RP_WASM_PAGE, "the exchange has one page");

extern const rp_asset *const rp_embedded_assets[];
extern char __heap_base;
void __wasm_call_ctors(void);

rp_exchange *rp_guest_exchange;
char *rp_guest_heap_end;
static void *state;
static rp_element *elements_end;
static char *kept_start;

// First: instrument.awk takes the functions that are linked before this one for the game's own.
__attribute__((noinline)) void rp_guest_stop(rp_trap trap) {
    rp_guest_exchange->frame.trap = trap;
    __builtin_trap();
}

static const void *keep(rp_scene *scene, const void *bytes, size_t size) {
    (void)scene;
    if (size > RP_MAX_SCENE_SIZE || size + 8 > (size_t)(kept_start - (char *)elements_end)) {
        rp_guest_stop(RP_TRAP_SCENE);
    }
    kept_start -= (size + 7) / 8 * 8;
    return memcpy(kept_start, bytes, size);
}

static const void *keep_once(const void *bytes, uint64_t size) {
    if (!bytes || (const char *)bytes >= kept_start) return bytes;
    return keep(NULL, bytes, size > RP_MAX_SCENE_SIZE ? SIZE_MAX : (size_t)size);
}

/// What an element points to need last only until the next is added.
static void finish_element(void) {
    if (!rp_guest_exchange->frame.element_count) return;
    rp_element *last = elements_end - 1;
    if (last->kind == RP_ELEMENT_TEXT && last->text) {
        last->text = keep_once(last->text, strlen(last->text) + 1);
    } else if (last->kind == RP_ELEMENT_PATH && last->point_count > 0) {
        last->points = keep_once(last->points, (uint64_t)last->point_count * sizeof(rp_vec2));
    } else if (last->kind == RP_ELEMENT_TILE_MAP && last->grid.columns > 0 && last->grid.rows > 0) {
        const uint64_t cells = (uint64_t)last->grid.columns * last->grid.rows;
        last->grid.cells = keep_once(last->grid.cells, cells * sizeof(uint16_t));
    }
}

static rp_element *add(rp_scene *scene, rp_element_kind kind) {
    (void)scene;
    finish_element();
    if ((char *)(elements_end + 1) > kept_start) rp_guest_stop(RP_TRAP_SCENE);
    rp_guest_exchange->frame.element_count++;
    *elements_end = (rp_element){.kind = kind, .scale = {1, 1}, .color = 0xffffffff};
    return elements_end++;
}

static void draw(const rp_call_frame *frame) {
    elements_end = (rp_element *)frame->area;
    kept_start = (char *)frame->area + RP_MAX_SCENE_SIZE;
    reprise_game.draw(state, (const rp_view *)frame->view, &(rp_scene){add, keep});
    finish_element();
}

static void start(void) {
    rp_guest_exchange = (rp_exchange *)((__builtin_wasm_memory_size(0) - 1) * RP_WASM_PAGE);
    rp_guest_heap_end = &__heap_base;
    setvbuf(stdout, NULL, _IONBF, 0);
    state = calloc(1, reprise_game.state_size + 1);
    __wasm_call_ctors();
    rp_guest_exchange->frame.assets_unlisted = *rp_embedded_assets && !reprise_game.assets;
}

__attribute__((export_name("rp_guest_call"))) void rp_guest_call(rp_entry entry) {
    if (entry == RP_ENTRY_START) start();
    rp_exchange *exchange = rp_guest_exchange;
    rp_call_frame *frame = &exchange->frame;
    const rp_game *game = &reprise_game;
    switch (entry) {
    case RP_ENTRY_INIT: game->init(state, (const rp_setup *)&exchange->setup); break;
    case RP_ENTRY_UPDATE:
        frame->goes_on = game->update(state, exchange->inputs, frame->tick);
        break;
    case RP_ENTRY_REPORT: game->report(state, &exchange->report); break;
    case RP_ENTRY_DRAW: draw(frame); break;
    case RP_ENTRY_SOUND:
        game->sound(state, (const rp_view *)frame->view, (rp_sounds *)&exchange->sounds);
        break;
    case RP_ENTRY_BOT: game->bot(state, frame->seat, (void *)frame->area, exchange->inputs); break;
    default: break;
    }
    frame->game = (rp_address)game;
    frame->state = (rp_address)state;
    frame->heap_end = (rp_address)rp_guest_heap_end;
}
