// The replays on this computer. A score takes a re-run, so what has been learned is kept in an
// index. The first listing takes the index on trust, and the files are checked afterwards.
#include "core/replay.h"
#include "format/name.h"
#include "format/results.h"
#include "managers/catalog.h"
#include "managers/recorder.h"

enum { BYTES_AT_ONCE = 1 << 18, TICKS_AT_ONCE = 256 };

/// Works out a file's entry. That takes a re-run, which is done a little at a time so that the
/// longest match never holds up the replay menu. Zeroed, it is idle.
typedef struct entry_reader {
    const rp_library *library;
    rp_replay_entry entry;
    rp_buffer file;
    size_t outlined; ///< How much of the file.
    rp_outline outline;
    rp_playback playback;
} entry_reader;

static rp_bytes more_bytes(entry_reader *reader) {
    reader->outlined += BYTES_AT_ONCE;
    return rp_bytes_up_to(rp_buffer_bytes(&reader->file), reader->outlined);
}

/// `known` has what the file system says of the file.
static void entry_reader_begin(entry_reader *reader, const rp_library *library, const char *path,
                               const rp_replay_entry *known) {
    rp_error unused;
    reader->library = library;
    reader->entry = *known;
    bool opened = rp_file_read(path, RP_MAX_REPLAY_SIZE, &reader->file, &unused) &&
                  rp_replay_outline(more_bytes(reader), &reader->outline, &unused);
    reader->entry.state = opened ? RP_ENTRY_UNREAD : RP_ENTRY_DAMAGED;
}

static void describe(entry_reader *reader, rp_entry_state state, const rp_player *players) {
    rp_replay_entry *entry = &reader->entry;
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
            rp_replay_entry_add_player(entry, each->name);
        } else {
            entry->state = RP_ENTRY_DAMAGED;
        }
        has_person |= !each->bot;
    }
    entry->can_continue = has_person && !header->id[0] && entry->status != RP_STATUS_FINISHED;
}

static bool begin_playing(entry_reader *reader, rp_error *error) {
    const rp_header *header = &reader->outline.header;
    const rp_module *module =
        rp_library_find(reader->library, header->rules.game, header->rules.version, error);
    if (!module) describe(reader, RP_ENTRY_NO_GAME, header->players);
    return !module || rp_playback_start(&reader->playback, module->game, header,
                                        reader->outline.log_offset, error);
}

static void play_on(entry_reader *reader, rp_error *error) {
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

static void entry_reader_continue(entry_reader *reader) {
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

static void entry_reader_free(entry_reader *reader) {
    rp_playback_free(&reader->playback);
    rp_buffer_free(&reader->file);
    memset(reader, 0, sizeof *reader);
}

enum { INDEX_VERSION = 1, MAX_INDEX_SIZE = 1 << 28 };

static const char index_name[] = "replays.index";
static const rp_time checking_slice = 5 * RP_MILLISECOND, emit_interval = 400 * RP_MILLISECOND;

typedef struct local_catalog {
    rp_bus *bus;
    const rp_library *library;
    rp_replay_query query;
    bool asked, scanned;
    rp_path folder;
    rp_error problem;
    rp_buffer entries;
    rp_buffer unchecked; ///< Of pointers to entries, the next one last.
    entry_reader reader; ///< At work on that next one, or idle.
    bool index_is_stale;
    rp_time emit_at;
} local_catalog;

#define COMPARE(first, second) (((first) > (second)) - ((first) < (second)))

static int by_date(const rp_replay_entry *a, const rp_replay_entry *b) {
    return a->started_at != b->started_at ? COMPARE(a->started_at, b->started_at)
                                          : strcmp(a->name, b->name);
}

static int by_key(rp_sort_key key, const rp_replay_entry *a, const rp_replay_entry *b) {
    switch (key) {
    case RP_SORT_GAME:
        return strcmp(a->game, b->game) != 0 ? strcmp(a->game, b->game) : strcmp(a->mode, b->mode);
    case RP_SORT_PLAYERS: return SDL_strcasecmp(a->players, b->players);
    case RP_SORT_SCORE: return COMPARE(a->score, b->score);
    case RP_SORT_LENGTH:
        return COMPARE((uint64_t)a->ticks * SDL_max(b->tick_rate, 1),
                       (uint64_t)b->ticks * SDL_max(a->tick_rate, 1));
    case RP_SORT_STATUS:
        return a->state != b->state ? COMPARE(a->state, b->state) : COMPARE(a->status, b->status);
    default: return 0;
    }
}

/// qsort() passes no context, so each element carries the key.
typedef struct ranked {
    rp_replay_entry *entry;
    rp_sort_key key;
} ranked;

static int compare_ranked(const void *first, const void *second) {
    const ranked *a = first, *b = second;
    int order = by_key(a->key, a->entry, b->entry);
    return order ? order : by_date(a->entry, b->entry);
}

static void wire_entry(rp_wire *wire, rp_replay_entry *entry) {
    rp_wire_text(wire, entry->name, sizeof entry->name);
    rp_wire_text(wire, entry->game, sizeof entry->game);
    rp_wire_text(wire, entry->mode, sizeof entry->mode);
    rp_wire_text(wire, entry->players, sizeof entry->players);
    rp_wire_u64(wire, &entry->started_at);
    rp_wire_u32(wire, &entry->version);
    rp_wire_u32(wire, &entry->ticks);
    rp_wire_u32(wire, &entry->tick_rate);
    rp_wire_i32(wire, &entry->score);
    RP_WIRE_ENUM(wire, &entry->status, RP_STATUS_INTERRUPTED);
    rp_wire_bool(wire, &entry->can_continue);
    rp_wire_u64(wire, &entry->file_size);
    rp_wire_u64(wire, &entry->file_time);
}

/// The index is only a shortcut: whatever is wrong with it, the files are read again.
static void read_index(local_catalog *self) {
    rp_path path;
    rp_buffer index = {0};
    rp_error unused;
    if (rp_data_path(index_name, &path, &unused))
        rp_file_read(path.text, MAX_INDEX_SIZE, &index, &unused);
    rp_wire wire = rp_wire_reader(rp_buffer_bytes(&index));
    uint32_t version = 0;
    rp_wire_u32(&wire, &version);
    rp_replay_entry *entry = RP_ITEMS(rp_replay_entry, &self->entries);
    // Both are in order of name.
    for (int left = RP_LENGTH(rp_replay_entry, &self->entries); version == INDEX_VERSION && left;) {
        rp_replay_entry known = {.state = RP_ENTRY_KNOWN};
        wire_entry(&wire, &known);
        if (wire.status != RP_WIRE_OK) break;
        for (; left && strcmp(entry->name, known.name) < 0; left--) entry++;
        if (left && strcmp(entry->name, known.name) == 0) *entry = known;
    }
    rp_buffer_free(&index);
}

static void write_index(const local_catalog *self) {
    rp_buffer index = {0};
    rp_wire wire = rp_wire_writer(&index);
    rp_wire_u32(&wire, &(uint32_t){INDEX_VERSION});
    for (int i = 0; i < RP_LENGTH(rp_replay_entry, &self->entries); i++) {
        rp_replay_entry *entry = &RP_ITEMS(rp_replay_entry, &self->entries)[i];
        if (entry->state == RP_ENTRY_KNOWN) wire_entry(&wire, entry);
    }
    rp_path path;
    rp_error unused;
    if (rp_data_path(index_name, &path, &unused)) {
        rp_file_write(path.text, rp_buffer_bytes(&index), RP_FILE_ORDINARY, &unused);
    }
    rp_buffer_free(&index);
}

static void queue_entries(local_catalog *self, rp_entry_state state) {
    for (int i = 0; i < RP_LENGTH(rp_replay_entry, &self->entries); i++) {
        rp_replay_entry *entry = &RP_ITEMS(rp_replay_entry, &self->entries)[i];
        if (entry->state == state) rp_buffer_append(&self->unchecked, &entry, sizeof entry);
    }
}

static void scan(local_catalog *self) {
    self->scanned = true;
    rp_buffer names = {0};
    if (!rp_replays_folder(&self->folder, &self->problem) ||
        !rp_folder_list(self->folder.text, ".rpl", &names, &self->problem)) {
        return;
    }
    for (int i = 0; i < RP_LENGTH(rp_file_name, &names); i++) {
        rp_replay_entry entry = {0};
        rp_copy_text(entry.name, sizeof entry.name, RP_ITEMS(rp_file_name, &names)[i].text);
        rp_buffer_append(&self->entries, &entry, sizeof entry);
    }
    rp_buffer_free(&names);
    read_index(self);
    // Names begin with the date, so the newest of the unknown files are read first.
    queue_entries(self, RP_ENTRY_KNOWN);
    queue_entries(self, RP_ENTRY_UNREAD);
}

/// Returns false if what the index says of the file still holds.
static bool begin_reading(local_catalog *self, const rp_replay_entry *entry) {
    rp_path path = rp_path_of("%s/%s", self->folder.text, entry->name);
    rp_file_status file = rp_file_status_of(path.text);
    rp_replay_entry fresh = {
        .started_at = file.written_at, .file_size = file.size, .file_time = file.written_at};
    if (entry->state == RP_ENTRY_KNOWN && entry->file_size == fresh.file_size &&
        entry->file_time == fresh.file_time) {
        return false;
    }
    memcpy(fresh.name, entry->name, sizeof fresh.name);
    // Reading a pipe or a device might never end.
    entry_reader_begin(&self->reader, self->library, file.is_file ? path.text : "", &fresh);
    return true;
}

static void check_next(local_catalog *self) {
    entry_reader *reader = &self->reader;
    rp_replay_entry *entry = RP_ITEMS(
        rp_replay_entry *, &self->unchecked)[RP_LENGTH(rp_replay_entry *, &self->unchecked) - 1];
    if (reader->library || begin_reading(self, entry)) {
        entry_reader_continue(reader);
        if (reader->entry.state == RP_ENTRY_UNREAD) return;
        self->index_is_stale |=
            reader->entry.state == RP_ENTRY_KNOWN || entry->state == RP_ENTRY_KNOWN;
        *entry = reader->entry;
        entry_reader_free(reader);
    }
    self->unchecked.size -= sizeof(rp_replay_entry *);
}

static void emit_listing(const local_catalog *self) {
    const rp_replay_query *query = &self->query;
    rp_buffer order = {0};
    for (int i = 0; i < RP_LENGTH(rp_replay_entry, &self->entries); i++) {
        ranked item = {&RP_ITEMS(rp_replay_entry, &self->entries)[i], query->key};
        if (query->game[0] && strcmp(query->game, item.entry->game) != 0) continue;
        rp_buffer_append(&order, &item, sizeof item);
    }
    int count = RP_LENGTH(ranked, &order);
    if (count) qsort(order.data, count, sizeof(ranked), compare_ranked);
    rp_replay_list *listing = rp_replay_list_create(query, count);
    listing->problem = self->problem;
    listing->provisional = self->unchecked.size;
    for (int i = 0; i < count; i++) {
        listing->entries[i] = *RP_ITEMS(ranked, &order)[query->ascending ? i : count - 1 - i].entry;
    }
    rp_emit_replay_list(self->bus, listing);
    rp_buffer_free(&order);
}

static void handle(void *component, const rp_event *event) {
    local_catalog *self = component;
    self->query = *(const rp_replay_query *)event->data;
    self->asked = !self->query.on_server;
    self->emit_at = 0;
}

static rp_time work(void *component, rp_time now) {
    local_catalog *self = component;
    if (!self->asked) return RP_NEVER;
    if (!self->scanned) scan(self);
    for (rp_time until = rp_now() + checking_slice; self->unchecked.size && rp_now() < until;) {
        check_next(self);
    }
    if (now >= self->emit_at || !self->unchecked.size) {
        emit_listing(self);
        self->emit_at = now + emit_interval;
    }
    self->asked = self->unchecked.size;
    return now;
}

static void finish(void *component) {
    local_catalog *self = component;
    if (self->index_is_stale) write_index(self);
    entry_reader_free(&self->reader);
    rp_buffer_free(&self->entries);
    rp_buffer_free(&self->unchecked);
    free(self);
}

void rp_add_local_catalog(rp_manager *catalog, const rp_library *library) {
    local_catalog *self = RP_NEW(local_catalog);
    self->bus = rp_manager_bus(catalog);
    self->library = library;
    rp_manager_add(catalog, (rp_component){self, RP_ON(QUERY), handle, work, .finish = finish});
}
