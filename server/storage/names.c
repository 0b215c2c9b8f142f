#include "storage/names.h"

#include "format/name.h"

static rp_value key_of(const rp_request *claim) {
    return rp_blob((rp_bytes){claim->key, sizeof claim->key});
}

/// Runs a statement on a folded name and another value, and gives the number that it yields, or 0.
static int64_t run_on_name(rp_db *db, const char *sql, const char *name, rp_value other) {
    char *folded = rp_name_fold(name);
    int64_t number = rp_db_number(db, sql, rp_text(folded), other);
    free(folded);
    return number;
}

rp_claim_outcome rp_names_check(rp_db *db, const rp_request *claim, rp_error *refusal) {
    enum { NOBODYS, OWN, ANOTHERS, BANNED };
    if (rp_db_number(db, "SELECT 1 FROM names WHERE owner = ? AND banned", key_of(claim))) {
        rp_error_set(refusal, "you are banned from this server");
        return RP_CLAIM_REFUSED;
    }
    int free_count = 0;
    for (const char *name = NULL; (name = rp_claim_next_name(claim, name));) {
        int64_t standing = run_on_name(db,
                                       "SELECT CASE WHEN banned THEN 3 WHEN owner = ?2 THEN 1 ELSE "
                                       "2 END FROM names WHERE name = ?1",
                                       name, key_of(claim));
        free_count += standing == NOBODYS;
        if (standing == NOBODYS || standing == OWN) continue;
        rp_error_set(refusal, "the name %s %s on this server", name,
                     standing == BANNED ? "is banned" : "is taken by another player");
        return RP_CLAIM_REFUSED;
    }
    if (!free_count) return RP_CLAIM_OWNED;
    if (!claim->has_name_limit || free_count <= claim->max_new_names) return RP_CLAIM_FREE;
    rp_error_set(refusal, "too many new names from your address; try again later");
    return RP_CLAIM_REFUSED;
}

int rp_names_grant(rp_db *db, const rp_request *claim) {
    int64_t count = 0;
    for (const char *name = NULL; (name = rp_claim_next_name(claim, name));) {
        count += run_on_name(db, "INSERT OR IGNORE INTO names VALUES (?, ?, 0) RETURNING 1", name,
                             key_of(claim));
    }
    return (int)count;
}

bool rp_names_ban(rp_db *db, const char *name) {
    return run_on_name(db,
                       "INSERT INTO names VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET banned = 1"
                       " RETURNING length(owner)",
                       name, rp_text(NULL));
}

bool rp_names_release(rp_db *db, const char *name) {
    return run_on_name(db, "DELETE FROM names WHERE name = ? RETURNING 1", name, rp_text(NULL));
}
