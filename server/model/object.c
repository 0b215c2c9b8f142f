#include "model/object.h"

#include "format/name.h"
#include "model/date.h"

void rp_object_complete(json_t *match, const rp_game_version *game_version, const char *source,
                        rp_visibility visibility) {
    bool ranked = visibility.rankable && !visibility.is_private;
    const json_t *players = json_object_get(match, "players");
    for (size_t i = 0; i < json_array_size(players); i++) {
        ranked &= !json_is_true(json_object_get(json_array_get(players, i), "bot"));
    }
    const char *build = rp_member_text(game_version->description, "build");
    json_object_update_new(match, json_pack("{ss? ss sb sb si si}", "build", *build ? build : NULL,
                                            "source", source, "ranked", ranked, "private",
                                            visibility.is_private, "delay",
                                            visibility.delay_seconds, "spectators", 0));
}

void rp_object_set_status(json_t *object, const rp_game_version *game_version, rp_status status) {
    json_object_set_new(object, "status", json_string(rp_status_name(status)));
    const json_t *mode = rp_game_version_mode(game_version, rp_member_text(object, "mode"));
    bool cut_short = status != RP_STATUS_LIVE && status != RP_STATUS_FINISHED;
    if (cut_short && json_is_true(json_object_get(mode, "lowest_wins"))) {
        json_object_set_new(object, "ranked", json_false());
    }
}

static void list_names(rp_buffer *list, const json_t *players, char *(*fold)(const char *)) {
    rp_buffer_print(list, "\n");
    for (size_t i = 0; i < json_array_size(players); i++) {
        char *folded = fold(rp_member_text(json_array_get(players, i), "name"));
        rp_buffer_print(list, "%s\n", folded);
        free(folded);
    }
}

rp_search_fields rp_search_fields_of(const json_t *object) {
    rp_period start = {0};
    rp_parse_date(rp_member_text(object, "started_at"), &start);
    rp_search_fields fields = {.figures = {[RP_STARTED_AT] = start.first,
                                           [RP_SCORE] = rp_member_int(object, "score"),
                                           [RP_TICKS] = rp_member_int(object, "ticks")}};
    snprintf(fields.kind, sizeof fields.kind, "%s/%s/%s/%s", rp_member_text(object, "game"),
             rp_member_text(object, "mode"), rp_member_text(object, "status"),
             rp_member_text(object, "source"));
    list_names(&fields.names, json_object_get(object, "players"), rp_name_fold);
    list_names(&fields.loose_names, json_object_get(object, "players"), rp_name_fold_loosely);
    return fields;
}

void rp_search_fields_free(rp_search_fields *fields) {
    rp_buffer_free(&fields->names);
    rp_buffer_free(&fields->loose_names);
}
