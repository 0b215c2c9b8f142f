// Takes what a sandboxed game hands over out of its memory, checking every pointer and count.
#include "core/descriptor.h"
#include "sandbox/internal.h"

#include <string.h>

enum { MAX_LIST_LENGTH = 1 << 16, MAX_BOT_MEMORY = RP_MAX_SANDBOX_MEMORY, MAX_TILE_SIDE = 1 << 15 };

static bool holds(rp_guest *guest, rp_address from, uint64_t size) {
    guest->overran |= from + size > guest->size;
    return !guest->overran;
}

void rp_guest_read(rp_guest *guest, rp_address from, void *to, size_t size) {
    if (holds(guest, from, size)) {
        guest->engine->read(guest->handle, from, to, (uint32_t)size);
    } else {
        memset(to, 0, size);
    }
}

void *rp_guest_fetch(rp_guest *guest, rp_address from, int64_t count, size_t item_size) {
    guest->overran |= count < 0 || (uint64_t)count > guest->allowance / item_size;
    if (guest->overran || !holds(guest, from, (uint64_t)count * item_size)) return NULL;
    guest->allowance -= (size_t)count * item_size;
    void *copy = rp_allocate((size_t)count + 1, item_size);
    rp_guest_read(guest, from, copy, (size_t)count * item_size);
    return copy;
}

char *rp_guest_fetch_text(rp_guest *guest, rp_address from) {
    for (rp_address at = from; from && holds(guest, at, 1);) {
        char part[256];
        const uint32_t size = (uint32_t)rp_min(sizeof part, guest->size - at);
        rp_guest_read(guest, at, part, size);
        const char *end = memchr(part, 0, size);
        if (end) return rp_guest_fetch(guest, from, at - from + (end - part), 1);
        at += size;
    }
    return NULL;
}

typedef struct importer {
    rp_sandboxed_game *self;
    rp_guest *guest;
} importer;

/// Has `memory` freed with the game.
static void *own(const importer *in, void *memory) {
    rp_buffer_append(&in->self->allocations, (const void *)&memory, sizeof memory);
    return memory;
}

static const char *text(const importer *in, rp_address from) {
    return own(in, rp_guest_fetch_text(in->guest, from));
}

/// Fills the descriptor's list `to` with `convert(in, &item)` of each item in `from`.
#define IMPORT_LIST(in, to, from, guest_type, type, convert)                                       \
    do {                                                                                           \
        (in)->guest->overran |= (from).count > MAX_LIST_LENGTH || ((from).count && !(from).items); \
        const guest_type *theirs =                                                                 \
            own(in, rp_guest_fetch((in)->guest, (from).items, (from).count, sizeof *theirs));      \
        (to).count = theirs ? (from).count : 0;                                                    \
        __typeof__(type) *ours = own(in, rp_allocate((to).count + 1, sizeof(type)));               \
        for (int i = 0; i < (to).count; i++) ours[i] = convert(in, &theirs[i]);                    \
        (to).items = ours;                                                                         \
    } while (0)

static const char *listed_text(const importer *in, const rp_address *from) {
    return text(in, *from);
}

static rp_mode mode(const importer *in, const rp_guest_mode *from) {
    return (rp_mode){text(in, from->name), text(in, from->title), text(in, from->ranked_by),
                     from->lowest_wins,    from->min_seats,       from->max_seats,
                     text(in, from->next)};
}

static rp_option option(const importer *in, const rp_guest_option *from) {
    rp_option to = {text(in, from->name), text(in, from->title), from->preset, from->min,
                    from->max};
    IMPORT_LIST(in, to.choices, from->choices, rp_address, const char *, listed_text);
    IMPORT_LIST(in, to.modes, from->modes, rp_address, const char *, listed_text);
    return to;
}

static rp_control control(const importer *in, const rp_guest_control *from) {
    return (rp_control){.name = text(in, from->name),
                        .kind = from->kind,
                        .keys = text(in, from->keys),
                        .negative_keys = text(in, from->negative_keys),
                        .pad = text(in, from->pad),
                        .min = from->min,
                        .max = from->max,
                        .columns = from->columns,
                        .rows = from->rows};
}

static rp_column column(const importer *in, const rp_guest_column *from) {
    return (rp_column){text(in, from->name), text(in, from->title),
                       from->unit == RP_UNIT_TICKS ? RP_UNIT_TICKS : RP_UNIT_COUNT};
}

static rp_field field(const importer *in, const rp_guest_field *from) {
    in->guest->overran |=
        from->kind > RP_FIELD_BYTES || !from->size || (from->count && from->stride < from->size);
    return (rp_field){text(in, from->name), text(in, from->member),
                      from->kind,           from->offset,
                      from->size,           from->count,
                      from->stride};
}

/// Painters trust an image's size, so it is taken from the PNG's own header.
static uint32_t png_side(const rp_asset *image, uint32_t offset) {
    if (image->kind != RP_ASSET_IMAGE || image->size < offset + 4) return 0;
    const uint8_t *side = image->bytes + offset;
    return (uint32_t)side[1] << 16 | side[2] << 8 | side[3];
}

static const rp_asset *asset(const importer *in, rp_address address, uint32_t index) {
    enum { PNG_WIDTH = 16, PNG_HEIGHT = 20 };
    rp_guest_asset from;
    rp_guest_read(in->guest, address, &from, sizeof from);
    rp_asset *to = own(in, RP_NEW(rp_asset));
    *to = (rp_asset){text(in, from.name), from.kind, index,
                     own(in, rp_guest_fetch(in->guest, from.bytes, from.size, 1)), from.size};
    in->guest->overran |= !to->name || from.kind > RP_ASSET_FONT;
    if (in->guest->overran) return to;
    to->width = png_side(to, PNG_WIDTH);
    to->height = png_side(to, PNG_HEIGHT);
    return to;
}

static const rp_asset *const *assets(const importer *in, rp_address list) {
    rp_buffer *addresses = &in->self->asset_addresses;
    for (rp_address each; list && addresses->size < MAX_LIST_LENGTH * sizeof each;
         list += sizeof each) {
        rp_guest_read(in->guest, list, &each, sizeof each);
        if (!each) break;
        rp_buffer_append(addresses, &each, sizeof each);
    }
    const int count = RP_LENGTH(rp_address, addresses);
    const rp_asset **all = own(in, rp_allocate(count + 1, sizeof(void *)));
    for (int i = 0; i < count; i++) all[i] = asset(in, RP_ITEMS(rp_address, addresses)[i], i);
    return all;
}

/// Stands for each function that the game has. Only its sandbox can call the real one.
static void sandboxed_function(void) {
    abort();
}
#define IMPORT_FUNCTION(name) .name = from.name ? (__typeof__(game->name))sandboxed_function : NULL

bool rp_import_descriptor(rp_sandboxed_game *self, rp_guest *guest, rp_address address,
                          rp_error *error) {
    const importer *in = &(importer){self, guest};
    rp_guest_game from;
    rp_guest_read(guest, address, &from, sizeof from);
    rp_game *game = &self->game;
    *game = (rp_game){.interface_version = from.interface_version,
                      .name = text(in, from.name),
                      .title = text(in, from.title),
                      .summary = text(in, from.summary),
                      .version = from.version,
                      .tick_rate = from.tick_rate,
                      .min_seats = from.min_seats,
                      .max_seats = from.max_seats,
                      .drop_in = from.drop_in,
                      .assets = assets(in, from.assets),
                      .state_size = from.state_size,
                      .bot_memory_size = from.bot_memory_size,
                      IMPORT_FUNCTION(init),
                      IMPORT_FUNCTION(update),
                      IMPORT_FUNCTION(report),
                      IMPORT_FUNCTION(draw),
                      IMPORT_FUNCTION(sound),
                      IMPORT_FUNCTION(bot),
                      .sandbox = &self->sandbox,
                      .help = text(in, from.help)};
    IMPORT_LIST(in, game->modes, from.modes, rp_guest_mode, rp_mode, mode);
    IMPORT_LIST(in, game->match_options, from.match_options, rp_guest_option, rp_option, option);
    IMPORT_LIST(in, game->seat_options, from.seat_options, rp_guest_option, rp_option, option);
    IMPORT_LIST(in, game->controls, from.controls, rp_guest_control, rp_control, control);
    IMPORT_LIST(in, game->columns, from.columns, rp_guest_column, rp_column, column);
    IMPORT_LIST(in, game->mark_titles, from.mark_titles, rp_address, const char *, listed_text);
    IMPORT_LIST(in, game->fields, from.fields, rp_guest_field, rp_field, field);
    if (guest->overran) return rp_fail(error, "its descriptor has a bad pointer, count or kind");
    if (game->bot_memory_size > MAX_BOT_MEMORY) {
        return rp_fail(error, "its bot_memory_size is over %d", MAX_BOT_MEMORY);
    }
    return rp_game_validate(game, error);
}

/// NULL unless it is one of the descriptor's.
static const rp_asset *find_asset(const rp_sandboxed_game *self, rp_address address) {
    for (int i = 0; address && i < RP_LENGTH(rp_address, &self->asset_addresses); i++) {
        if (RP_ITEMS(rp_address, &self->asset_addresses)[i] == address) return self->game.assets[i];
    }
    return NULL;
}

static const rp_asset *find_image(const rp_sandboxed_game *self, rp_address address) {
    const rp_asset *found = find_asset(self, address);
    return found && found->kind == RP_ASSET_IMAGE ? found : NULL;
}

/// Moves what was fetched into the scene.
static const void *keep(rp_scene *scene, void *fetched, size_t size) {
    const void *kept = fetched ? scene->keep(scene, fetched, size) : NULL;
    free(fetched);
    return kept;
}

static void import_tile_map(const rp_sandboxed_game *self, rp_guest *guest,
                            const rp_guest_element *from, rp_element *to, rp_scene *scene) {
    const rp_range side = {0, MAX_TILE_SIDE};
    if (from->columns <= 0 || from->rows <= 0 || !rp_range_holds(side, from->tile_width) ||
        !rp_range_holds(side, from->tile_height) || !rp_range_holds(side, from->margin) ||
        !rp_range_holds(side, from->spacing)) {
        return;
    }
    const int64_t count = (int64_t)from->columns * from->rows;
    void *cells = rp_guest_fetch(guest, from->cells, count, sizeof(uint16_t));
    if (!cells) return;
    to->grid =
        (rp_tile_grid){keep(scene, cells, count * sizeof(uint16_t)), from->columns, from->rows};
    to->tileset = (rp_tileset){find_image(self, from->tileset_image), from->tile_width,
                               from->tile_height, from->margin, from->spacing};
}

static void import_element(const rp_sandboxed_game *self, rp_guest *guest,
                           const rp_guest_element *from, rp_scene *scene) {
    rp_element *to = scene->add(scene, from->kind);
    to->position = from->position;
    to->scale = from->scale;
    to->rotation = from->rotation;
    to->pivot = from->pivot;
    to->size = from->size;
    to->color = from->color;
    to->stroke = from->stroke;
    to->radius = from->radius;
    to->closed = from->closed;
    to->clip = from->clip;
    to->smooth = from->smooth;
    to->font_size = from->font_size;
    to->align = from->align;
    to->font = find_asset(self, from->font);
    to->image = find_image(self, from->image);
    to->source = from->source;
    if (from->kind == RP_ELEMENT_TEXT) {
        char *label = rp_guest_fetch_text(guest, from->text);
        to->text = keep(scene, label, label ? strlen(label) + 1 : 0);
    } else if (from->kind == RP_ELEMENT_PATH && from->point_count > 0) {
        void *points = rp_guest_fetch(guest, from->points, from->point_count, sizeof(rp_vec2));
        to->points = keep(scene, points, from->point_count * sizeof(rp_vec2));
        to->point_count = to->points ? from->point_count : 0;
    } else if (from->kind == RP_ELEMENT_TILE_MAP) {
        import_tile_map(self, guest, from, to, scene);
    }
}

void rp_import_scene(const rp_sandboxed_game *self, rp_guest *guest, rp_address elements,
                     uint32_t count, rp_scene *scene) {
    rp_guest_element *all = rp_guest_fetch(guest, elements, count, sizeof *all);
    int depth = 0; // The game's groups end with it, and it cannot end the host's.
    for (uint32_t i = 0; i < count && !guest->overran; i++) {
        if (all[i].kind > RP_ELEMENT_POINTER_AREA) continue;
        if (all[i].kind == RP_ELEMENT_GROUP_END && !depth) continue;
        depth += (all[i].kind == RP_ELEMENT_GROUP) - (all[i].kind == RP_ELEMENT_GROUP_END);
        import_element(self, guest, &all[i], scene);
    }
    while (depth-- > 0) rp_end_group(scene);
    free(all);
}

void rp_import_sounds(const rp_sandboxed_game *self, rp_guest *guest, rp_address from,
                      rp_sounds *sounds) {
    rp_guest_sounds theirs;
    rp_guest_read(guest, from, &theirs, sizeof theirs);
    for (int i = 0; i < theirs.count && i < RP_MAX_SOUNDS; i++) {
        rp_sound *sound = rp_play(sounds, find_asset(self, theirs.items[i].asset),
                                  theirs.items[i].key, theirs.items[i].start_tick);
        sound->loop = theirs.items[i].loop;
        sound->volume = theirs.items[i].volume;
        sound->pan = theirs.items[i].pan;
    }
}

void rp_import_report(rp_guest *guest, rp_address from, int seat_count, rp_report *report) {
    rp_guest_read(guest, from, report, sizeof *report);
    for (rp_mark *mark = report->marks.recent; mark < report->marks.recent + RP_RECENT_MARKS;
         mark++) {
        if (mark->seat < -1 || mark->seat >= seat_count) mark->seat = -1;
    }
}
