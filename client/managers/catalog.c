#include "managers/catalog.h"

void rp_replay_entry_add_player(rp_replay_entry *entry, const char *name) {
    rp_text all = rp_text_of("%s%s%s", entry->players, entry->players[0] ? ", " : "", name);
    SDL_utf8strlcpy(entry->players, all.text, sizeof entry->players);
}

rp_replay_list *rp_replay_list_create(const rp_replay_query *query, int count) {
    rp_replay_list *listing =
        rp_allocate(1, sizeof *listing + (size_t)count * sizeof(rp_replay_entry));
    listing->query_number = query->number;
    listing->count = count;
    return listing;
}

void rp_emit_replay_list(rp_bus *bus, rp_replay_list *listing) {
    rp_emit_event(bus, rp_event_create(RP_EVENT_LISTING, listing, sizeof *listing, free));
}
