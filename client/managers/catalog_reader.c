#include "managers/catalog_reader.h"

#include "format/name.h"
#include "format/results.h"

enum { BYTES_AT_ONCE = 1 << 18, TICKS_AT_ONCE = 256 };

static rp_bytes more_bytes(rp_entry_reader *reader) {
    reader->outlined += BYTES_AT_ONCE;
    return rp_bytes_up_to(rp_buffer_bytes(&reader->file), reader->outlined);
}

void rp_entry_reader_begin(rp_entry_reader *reader, const rp_library *library, const char *path,
                           const rp_entry *known) {
    rp_error unused;
    reader->library = library;
    reader->entry = *known;
    bool opened = rp_file_read(path, RP_MAX_REPLAY_SIZE, &reader->file, &unused) &&
                  rp_replay_outline(more_bytes(reader), &reader->outline, &unused);
    reader->entry.state = opened ? RP_ENTRY_UNREAD : RP_ENTRY_DAMAGED;
}

static void describe(rp_entry_reader *reader, rp_entry_state state, const rp_player *players) {
    rp_entry *entry = &reader->entry;
    const rp_header *header = &reader->outline.header;
    memcpy(entry->game, header->rules.game, sizeof entry->game);
    memcpy(entry->mode, header->rules.mode, sizeof entry->mode);
    entry->state = state;
    entry->version = header->rules.version;
    entry->started_at = header->started_at;
    entry->ticks = reader->outline.end.tick;
    entry->tick_rate = header->tick_rate;
    entry->status = reader->outline.status;
    bool has_person = false;
    for (const rp_player *each = players; each < players + header->layout.seat_count; each++) {
        if (!each->name[0]) continue;
        if (rp_name_is_clean(each->name)) {
            rp_entry_add_player(entry, each->name);
        } else {
            entry->state = RP_ENTRY_DAMAGED;
        }
        has_person |= !each->bot;
    }
    entry->can_continue = has_person && !header->id[0] && entry->status != RP_STATUS_FINISHED;
}

static bool begin_playing(rp_entry_reader *reader, rp_error *error) {
    const rp_header *header = &reader->outline.header;
    const rp_module *module =
        rp_library_find(reader->library, header->rules.game, header->rules.version, error);
    if (!module) describe(reader, RP_ENTRY_NO_GAME, header->players);
    return !module || rp_playback_start(&reader->playback, module->game, header,
                                        reader->outline.log_offset, error);
}

static void play_on(rp_entry_reader *reader, rp_error *error) {
    rp_playback *playback = &reader->playback;
    const rp_match *match = &playback->match;
    const rp_bytes file = rp_buffer_bytes(&reader->file);
    const uint32_t end = reader->outline.end.tick;
    bool sound =
        rp_playback_run(playback, file, (uint32_t)rp_min(match->tick + TICKS_AT_ONCE, end), error);
    if (sound && match->tick < end && !match->over) return;

    sound = sound && match->tick == end && rp_playback_take_rest(playback, file, error);
    describe(reader, sound && !playback->diverged ? RP_ENTRY_KNOWN : RP_ENTRY_DAMAGED,
             match->players);
    rp_results *results = rp_results_of(match);
    reader->entry.score = results->score;
    free(results);
}

void rp_entry_reader_continue(rp_entry_reader *reader) {
    rp_error unused;
    if (reader->entry.state != RP_ENTRY_UNREAD) return;
    bool readable = true;
    if (reader->outlined < reader->file.size) {
        readable = rp_replay_outline_more(more_bytes(reader), &reader->outline, &unused);
    } else if (!reader->playback.match.state) {
        readable = begin_playing(reader, &unused);
    } else {
        play_on(reader, &unused);
    }
    if (!readable) reader->entry.state = RP_ENTRY_DAMAGED;
}

void rp_entry_reader_free(rp_entry_reader *reader) {
    rp_playback_free(&reader->playback);
    rp_buffer_free(&reader->file);
    memset(reader, 0, sizeof *reader);
}
