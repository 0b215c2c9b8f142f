#include "core/renamer.h"

#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct rp_renamer {
    struct {
        char name[RP_NAME_SIZE];
        int32_t took_over_at;
    } seats[RP_MAX_SEATS];
    enum { IN_HEADER, IN_LOG, PAST_LOG } part;
    rp_layout layout;
    uint32_t tick; ///< Of the last record read.
    rp_buffer input, output;
    size_t passed; ///< How much of `input` has been dealt with.
    XXH64_state_t input_hash, output_hash;
};

rp_renamer *rp_renamer_create(void) {
    rp_renamer *renamer = RP_NEW(rp_renamer);
    XXH64_reset(&renamer->input_hash, 0);
    XXH64_reset(&renamer->output_hash, 0);
    return renamer;
}

void rp_renamer_destroy(rp_renamer *renamer) {
    rp_buffer_free(&renamer->input);
    rp_buffer_free(&renamer->output);
    free(renamer);
}

void rp_renamer_name(rp_renamer *renamer, int seat, const char *name, int32_t took_over_at) {
    if (seat < 0 || seat >= RP_MAX_SEATS) return;
    rp_copy_text(renamer->seats[seat].name, RP_NAME_SIZE, name);
    renamer->seats[seat].took_over_at = took_over_at;
}

/// `since` is when the player of that name took the seat over, or -1 for its first player.
static void rename_player(const rp_renamer *self, int seat, int32_t since, rp_player *player) {
    if (!player->name[0] || !self->seats[seat].name[0]) return;
    if (since == self->seats[seat].took_over_at) {
        rp_copy_text(player->name, sizeof player->name, self->seats[seat].name);
    } else if (since < self->seats[seat].took_over_at) {
        snprintf(player->name, sizeof player->name, "Player %d", seat + 1);
    }
}

/// Passes on `replacement` for the input up to `end`.
static void replace(rp_renamer *self, size_t end, rp_bytes replacement) {
    XXH64_update(&self->input_hash, self->input.data + self->passed, end - self->passed);
    XXH64_update(&self->output_hash, replacement.data, replacement.size);
    rp_buffer_append(&self->output, replacement.data, replacement.size);
    self->passed = end;
}

static void pass_on(rp_renamer *self, size_t end) {
    if (end == self->passed) return;
    replace(self, end, (rp_bytes){self->input.data + self->passed, end - self->passed});
}

static void rewrite_header(rp_renamer *self) {
    rp_header header;
    size_t size;
    rp_wire_status status =
        rp_header_read(rp_buffer_bytes(&self->input), &header, &size, &(rp_error){""});
    if (status == RP_WIRE_INVALID) self->part = PAST_LOG;
    if (status != RP_WIRE_OK) return;
    for (int seat = 0; seat < header.layout.seat_count; seat++) {
        rename_player(self, seat, -1, &header.players[seat]);
    }
    rp_buffer bytes = {0};
    rp_header_write(&bytes, &header);
    replace(self, size, rp_buffer_bytes(&bytes));
    rp_buffer_free(&bytes);
    self->layout = header.layout;
    self->part = IN_LOG;
}

static void rewrite_name(rp_renamer *self, rp_record *record, rp_log_cursor start, size_t end) {
    // A join always has the name of the seat's first player.
    int32_t since = record->type == RP_RECORD_NEWCOMER ? (int32_t)record->tick : -1;
    rename_player(self, record->seat, since, &record->player);
    rp_buffer bytes = {0};
    rp_log_write(&bytes, &self->layout, &start.tick, record);
    pass_on(self, start.offset);
    replace(self, end, rp_buffer_bytes(&bytes));
    rp_buffer_free(&bytes);
}

static void rewrite_checksum(rp_renamer *self, uint64_t checksum, size_t end) {
    pass_on(self, end - sizeof checksum);
    checksum ^= XXH64_digest(&self->input_hash) ^ XXH64_digest(&self->output_hash);
    rp_wire wire = rp_wire_writer(&self->output);
    rp_wire_fixed(&wire, &checksum, sizeof checksum);
    self->passed = end;
    self->part = PAST_LOG;
}

static void rewrite_log(rp_renamer *self) {
    rp_log_cursor cursor = {self->passed, self->tick};
    while (self->part == IN_LOG) {
        const rp_log_cursor start = cursor;
        rp_record record;
        rp_wire_status status =
            rp_log_read(rp_buffer_bytes(&self->input), &self->layout, &cursor, &record);
        if (status == RP_WIRE_INVALID) self->part = PAST_LOG;
        if (status != RP_WIRE_OK) break;
        if (rp_record_has_name(&record)) rewrite_name(self, &record, start, cursor.offset);
        if (record.type == RP_RECORD_END) rewrite_checksum(self, record.checksum, cursor.offset);
    }
    pass_on(self, cursor.offset);
    self->tick = cursor.tick;
}

rp_bytes rp_renamer_feed(rp_renamer *renamer, rp_bytes more) {
    renamer->output.size = renamer->passed = 0;
    rp_buffer_append(&renamer->input, more.data, more.size);
    if (renamer->part == IN_HEADER) rewrite_header(renamer);
    if (renamer->part == IN_LOG) rewrite_log(renamer);
    if (renamer->part == PAST_LOG) pass_on(renamer, renamer->input.size);
    if (renamer->passed) rp_buffer_remove(&renamer->input, 0, renamer->passed);
    return rp_buffer_bytes(&renamer->output);
}
