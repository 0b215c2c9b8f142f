#include "archive/sharing.h"

#include "archive/internal.h"
#include "storage/parts.h"

enum { MAX_UNCONFIRMED_STEPS = 100, MAX_ROOM_SIZE = 128 << 10 };

void rp_wire_entry(rp_wire *wire, rp_entry *entry) {
    RP_WIRE_ENUM(wire, &entry->kind, RP_ENTRY_TAKEN);
    rp_wire_text(wire, entry->name, sizeof entry->name);
    if (entry->kind >= RP_ENTRY_GONE) return;
    rp_wire_u64(wire, &entry->offset);
    rp_wire_bytes(wire, &entry->bytes);
    rp_wire_bool(wire, &entry->is_latest);
    rp_wire_u32(wire, &entry->tick);
    rp_wire_bool(wire, &entry->has_ended);
    rp_wire_bytes(wire, &entry->about);
    if (entry->about.size) rp_wire_text(wire, entry->room, sizeof entry->room);
}

void rp_entry_add_mark(rp_buffer *entries, rp_entry_kind kind, const char *name) {
    rp_entry entry = {kind};
    rp_copy_text(entry.name, sizeof entry.name, name);
    rp_wire wire = rp_wire_writer(entries);
    rp_wire_entry(&wire, &entry);
}

void rp_commit_free(void *item) {
    rp_buffer_free(&((rp_commit *)item)->entries);
    free(item);
}

void rp_archive_share(rp_archive *archive, rp_sharing *sharing) {
    archive->sharing = sharing;
}

void rp_sharing_add_step(rp_live_match *match, rp_step step, rp_time now) {
    if (!match->is_shared) {
        rp_live_add_step(match, step, now);
        return;
    }
    rp_buffer_append(&match->unconfirmed, &step, sizeof step);
    if (match->ending) match->unconfirmed_ending = match->ending;
    match->ending = NULL;
}

void rp_sharing_merge_steps(rp_live_match *match) {
    const int count = RP_LENGTH(rp_step, &match->unconfirmed);
    if (count <= MAX_UNCONFIRMED_STEPS) return;
    rp_step *kept = RP_ITEMS(rp_step, &match->unconfirmed) + count - 2, last = kept[1];
    rp_buffer_append(&kept->bytes, last.bytes.data, last.bytes.size);
    rp_buffer_free(&last.bytes);
    if (last.results) free(kept->results);
    *kept = (rp_step){.due = last.due,
                      .tick = last.tick,
                      .bytes = kept->bytes,
                      .results = last.results ? last.results : kept->results};
    match->unconfirmed.size -= sizeof last;
}

static bool confirm_steps(rp_live_match *match, rp_time confirmed_at, rp_time now) {
    const rp_step *steps = RP_ITEMS(rp_step, &match->unconfirmed);
    const rp_time last_due = confirmed_at + match->visibility.delay_seconds * RP_SECOND;
    int count = 0;
    while (count < RP_LENGTH(rp_step, &match->unconfirmed) && steps[count].due <= last_due) {
        rp_live_add_step(match, steps[count++], now);
    }
    if (!count) return false;
    rp_buffer_remove(&match->unconfirmed, 0, count * sizeof *steps);
    if (!match->unconfirmed.size) {
        match->ending = match->unconfirmed_ending;
        match->unconfirmed_ending = NULL;
    }
    return true;
}

bool rp_sharing_confirm(rp_archive *archive, rp_time now) {
    const rp_time confirmed_at = archive->sharing ? archive->sharing->confirmed_at : 0;
    if (confirmed_at == archive->confirmed_at) return false;
    archive->confirmed_at = confirmed_at;
    bool any = false;
    for (int i = 0; i < archive->live.matches.count; i++) {
        rp_live_match *match = rp_map_at(&archive->live.matches, i);
        // The steps of one that was taken up again are dated from before they were sent.
        if (confirmed_at >= match->shared_at) any |= confirm_steps(match, confirmed_at, now);
    }
    return any;
}

void rp_sharing_note_room(rp_live *live, const rp_request *request, rp_buffer *entries) {
    rp_live_match *match = rp_map_find(&live->matches, request->id);
    if (match && !match->visibility.room[0]) { // Release 1.0 did not store it.
        pthread_mutex_lock(&live->lock);
        memcpy(match->visibility.room, request->code, sizeof request->code);
        pthread_mutex_unlock(&live->lock);
        match->shared_size = 0;
    }
    const bool is_kept = request->bytes.size && request->bytes.size <= MAX_ROOM_SIZE;
    rp_entry entry = {is_kept ? RP_ENTRY_ROOM : RP_ENTRY_GONE,
                      .bytes = rp_buffer_bytes(&request->bytes), .is_latest = true,
                      .about = rp_buffer_bytes(&request->about)};
    rp_copy_text(entry.name, sizeof entry.name, request->code);
    rp_wire wire = rp_wire_writer(entries);
    rp_wire_entry(&wire, &entry);
}

static rp_bytes read_row(rp_db *db, const rp_live_match *match) {
    rp_rows row = rp_db_query(db,
                              "SELECT json_object('rankable', rankable, 'delay', delay,"
                              " 'object', json(object), 'ending', json(ending),"
                              " 'latest', json(coalesce(latest, object))) FROM live WHERE key = ?",
                              rp_int(match->key));
    return rp_rows_next(row) ? rp_rows_bytes(row, 0) : (rp_bytes){0};
}

static void add_match(rp_db *db, rp_live_match *match, bool folded, rp_buffer *bytes,
                      rp_buffer *entries) {
    const size_t offset = match->shared_size;
    const bool has_ended = rp_live_ending(match);
    bytes->size = 0;
    if (offset < match->folded)
        rp_parts_read(db, match->key, offset, match->folded - offset, bytes);
    const rp_bytes rest = rp_bytes_from(rp_buffer_bytes(&match->unfolded),
                                        offset > match->folded ? offset - match->folded : 0);
    rp_buffer_append(bytes, rest.data, rest.size);
    if (!bytes->size && match->tick == match->shared_tick) return;
    rp_entry entry = {RP_ENTRY_MATCH, "",          offset,   rp_buffer_bytes(bytes),
                      true,           match->tick, has_ended};
    if (folded || has_ended || !offset) entry.about = read_row(db, match);
    memcpy(entry.name, match->id, sizeof entry.name);
    memcpy(entry.room, match->visibility.room, sizeof entry.room);
    rp_wire wire = rp_wire_writer(entries);
    rp_wire_entry(&wire, &entry);
    match->shared_size += bytes->size;
    match->shared_tick = match->tick;
}

void rp_sharing_send(rp_archive *archive, bool folded, rp_buffer *rooms, rp_time now) {
    rp_sharing *sharing = archive->sharing;
    if (!sharing) return;
    const rp_map *matches = &archive->live.matches;
    rp_commit commit = {now};
    rp_buffer bytes = {0};
    rp_db *db = rp_archive_begin(archive, RP_DB_READ);
    for (int i = 0; i < matches->count; i++) {
        rp_live_match *match = rp_map_at(matches, i);
        if (rp_live_is_over(match, now) || !(match->is_shared || sharing->connected)) continue;
        match->is_shared = true;
        if (!match->shared_size) match->shared_at = now;
        add_match(db, match, folded, &bytes, &commit.entries);
    }
    if (!rp_archive_finish(archive, db, &(rp_error){""})) {
        for (int i = 0; i < matches->count; i++) {
            ((rp_live_match *)rp_map_at(matches, i))->shared_size = 0;
        }
        commit.at = (rp_time)(commit.entries.size = 0);
    }
    rp_buffer_append(&commit.entries, rooms->data, rooms->size);
    rp_buffer_free(rooms);
    rp_buffer_free(&bytes);
    sharing->committed_at = now;
    rp_queue_push(sharing->commits, rp_duplicate(&commit, sizeof commit));
}
