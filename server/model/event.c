#include "model/event.h"

#include "core/hash.h"
#include "format/name.h"

#include <string.h>

enum { MAX_LENGTH = 60 };

bool rp_event_clean(const char *text, char name[RP_EVENT_SIZE], rp_error *error) {
    // An address cannot end in "." or "..".
    return rp_name_clean_within(text, MAX_LENGTH, name, RP_EVENT_SIZE, error) &&
           (name[strspn(name, ".")] || rp_fail(error, "a name cannot be only dots"));
}

rp_event_key rp_event_key_of(const char *name) {
    if (!name[0]) return 0;
    char *folded = rp_name_fold(name);
    const uint64_t hash = folded ? rp_hash(folded, strlen(folded)) : 0;
    free(folded);
    return (rp_event_key)(hash | 1);
}
