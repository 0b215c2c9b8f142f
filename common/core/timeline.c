#include "core/timeline.h"

#include <string.h>

enum {
    DEFAULT_KEYFRAME_BUDGET = 32 << 20,
    FIRST_KEYFRAME_SPACING = 256,
    MARK_POLL_SPACING = 16, ///< Divides every spacing of keyframes and of scores.
    MOST_SCORE_ROWS = 512,
};

struct rp_timeline {
    rp_buffer file;
    rp_outline outline;
    uint32_t length;
    uint32_t broken_at; ///< The tick that the game cannot get past.

    rp_playback shown;
    void *previous;
    rp_playback frontier; ///< The furthest that the match has been played.

    rp_buffer keyframes; ///< Of rp_playback: the nth is at tick n * spacing.
    size_t keyframe_budget;
    uint32_t keyframe_spacing;

    rp_buffer marks;
    uint64_t game_marks_seen;

    rp_buffer scores; ///< Rows of rp_scores: the nth is at tick n * spacing.
    uint32_t score_spacing;

    rp_error fault;
    bool tried_next_tick; ///< The one after the end, which may be why the match was interrupted.
};

static void add_mark(rp_timeline *timeline, rp_mark mark) {
    rp_buffer_extend(&timeline->marks, sizeof mark);
    rp_mark *marks = RP_ITEMS(rp_mark, &timeline->marks);
    int place = RP_LENGTH(rp_mark, &timeline->marks) - 1;
    for (; place > 0 && marks[place - 1].tick > mark.tick; place--) marks[place] = marks[place - 1];
    marks[place] = mark;
}

static void collect_game_marks(rp_timeline *timeline) {
    const rp_match *match = &timeline->frontier.match;
    if (!match->game->mark_titles.count) return;
    rp_report report;
    rp_match_report(match, &report);
    uint64_t *seen = &timeline->game_marks_seen;
    if (report.marks.count > *seen + RP_RECENT_MARKS) *seen = report.marks.count - RP_RECENT_MARKS;
    while (*seen < report.marks.count) {
        add_mark(timeline, report.marks.recent[(*seen)++ % RP_RECENT_MARKS]);
    }
}

static void collect_log_marks(rp_timeline *timeline, rp_log_cursor from) {
    rp_bytes passed =
        rp_bytes_up_to(rp_buffer_bytes(&timeline->file), timeline->frontier.cursor.offset);
    rp_record record;
    while (rp_log_read(passed, &timeline->outline.header.layout, &from, &record) == RP_WIRE_OK) {
        if (record.type != RP_RECORD_JOIN && record.type != RP_RECORD_ABSENCE) continue;
        uint16_t kind = record.type == RP_RECORD_JOIN ? RP_MARK_JOINED : RP_MARK_ABSENT;
        add_mark(timeline, (rp_mark){record.tick, (int16_t)record.seat, kind});
    }
}

/// When the budget is spent, every other keyframe goes, so they stay even over any length.
static void thin_keyframes(rp_timeline *timeline) {
    rp_playback *keyframes = RP_ITEMS(rp_playback, &timeline->keyframes);
    int count = RP_LENGTH(rp_playback, &timeline->keyframes);
    for (int i = 1; i < count; i++) {
        if (i % 2) {
            rp_playback_free(&keyframes[i]);
        } else {
            keyframes[i / 2] = keyframes[i];
        }
    }
    timeline->keyframes.size = (size_t)(count + 1) / 2 * sizeof *keyframes;
    timeline->keyframe_spacing *= 2;
}

static void keep_keyframe_if_due(rp_timeline *timeline) {
    int count = RP_LENGTH(rp_playback, &timeline->keyframes);
    if (timeline->frontier.match.tick != count * timeline->keyframe_spacing) return;
    rp_playback keyframe = {0};
    rp_playback_copy(&keyframe, &timeline->frontier);
    rp_buffer_append(&timeline->keyframes, &keyframe, sizeof keyframe);
    // By the latest, since a sandboxed state only grows.
    const size_t size = sizeof keyframe + rp_match_size(&keyframe.match);
    if (count + 1 > rp_max(2, (int64_t)(timeline->keyframe_budget / size))) {
        thin_keyframes(timeline);
    }
}

static size_t score_row_size(const rp_timeline *timeline) {
    return (1 + (size_t)timeline->outline.header.layout.seat_count) * sizeof(int32_t);
}

static void add_score_row(rp_timeline *timeline) {
    const rp_match *match = &timeline->frontier.match;
    rp_report report;
    rp_match_report(match, &report);
    int32_t *row = rp_buffer_extend(&timeline->scores, score_row_size(timeline));
    row[0] = (int32_t)match->tick;
    for (int seat = 0; seat < match->layout.seat_count; seat++) {
        row[1 + seat] = report.seats[seat].score;
    }
}

/// Rows are thinned as keyframes are.
static void keep_scores_if_due(rp_timeline *timeline) {
    rp_buffer *rows = &timeline->scores;
    const size_t size = score_row_size(timeline), count = rows->size / size;
    if (timeline->frontier.match.tick != count * timeline->score_spacing) return;
    if (count == MOST_SCORE_ROWS) {
        for (size_t i = 1; i < count / 2; i++) {
            memcpy(rows->data + i * size, rows->data + 2 * i * size, size);
        }
        rows->size /= 2;
        timeline->score_spacing *= 2;
    }
    add_score_row(timeline);
}

/// Only the frontier meets a record for the first time, so only it can find a fault.
static void push_frontier(rp_timeline *timeline, uint32_t tick) {
    rp_playback *frontier = &timeline->frontier;
    rp_bytes file = rp_buffer_bytes(&timeline->file);
    rp_log_cursor from = frontier->cursor;
    bool sound = true;
    while (frontier->match.tick < tick && !frontier->match.over) {
        uint32_t poll = (frontier->match.tick / MARK_POLL_SPACING + 1) * MARK_POLL_SPACING;
        sound = rp_playback_run(frontier, file, (uint32_t)rp_min(poll, tick), &timeline->fault);
        collect_game_marks(timeline);
        if (!sound) break;
        keep_keyframe_if_due(timeline);
        keep_scores_if_due(timeline);
    }
    if (sound && timeline->outline.status != RP_STATUS_LIVE &&
        frontier->match.tick == timeline->outline.end.tick) {
        sound = rp_playback_take_rest(frontier, file, &timeline->fault);
        if (sound && !timeline->tried_next_tick) {
            rp_replay_require_no_fault(&timeline->outline, &frontier->match, &timeline->fault);
            timeline->tried_next_tick = true;
        }
    }
    collect_log_marks(timeline, from);

    bool cut_short = frontier->match.over && frontier->match.tick < timeline->length;
    if (!sound || cut_short) timeline->broken_at = frontier->match.tick;
    if (frontier->diverged || cut_short) {
        rp_error_set(&timeline->fault, "differs from the recording from tick %u",
                     frontier->diverged ? frontier->diverged_at : frontier->match.tick);
    }
}

rp_timeline *rp_timeline_open(const rp_game *game, rp_bytes file, size_t keyframe_budget,
                              rp_error *error) {
    rp_timeline *timeline = RP_NEW(rp_timeline);
    rp_outline *outline = &timeline->outline;
    if (!rp_replay_outline(file, outline, error) ||
        !rp_playback_start(&timeline->frontier, game, &outline->header, outline->log_offset,
                           error)) {
        rp_timeline_close(timeline);
        return NULL;
    }
    rp_buffer_append(&timeline->file, file.data, file.size);
    timeline->length = outline->end.tick;
    timeline->broken_at = UINT32_MAX;
    rp_playback_copy(&timeline->shown, &timeline->frontier);
    timeline->previous = rp_match_copy_state(&timeline->shown.match, NULL);

    timeline->keyframe_budget = keyframe_budget ? keyframe_budget : DEFAULT_KEYFRAME_BUDGET;
    timeline->keyframe_spacing = FIRST_KEYFRAME_SPACING;
    timeline->score_spacing = MARK_POLL_SPACING;
    keep_keyframe_if_due(timeline);
    keep_scores_if_due(timeline);
    return timeline;
}

void rp_timeline_close(rp_timeline *timeline) {
    if (!timeline) return;
    for (int i = 0; i < RP_LENGTH(rp_playback, &timeline->keyframes); i++) {
        rp_playback_free(&RP_ITEMS(rp_playback, &timeline->keyframes)[i]);
    }
    rp_buffer_free(&timeline->keyframes);
    rp_buffer_free(&timeline->marks);
    rp_buffer_free(&timeline->scores);
    rp_buffer_free(&timeline->file);
    rp_playback_free(&timeline->shown);
    rp_playback_free(&timeline->frontier);
    free(timeline->previous);
    free(timeline);
}

bool rp_timeline_append(rp_timeline *timeline, rp_bytes more, uint32_t tick, rp_error *error) {
    rp_outline *outline = &timeline->outline;
    rp_buffer_append(&timeline->file, more.data, more.size);
    if (!rp_replay_outline_more(rp_buffer_bytes(&timeline->file), outline, error)) return false;
    uint32_t reached =
        (uint32_t)rp_min(rp_max(timeline->length, tick), rp_tick_limit(outline->header.tick_rate));
    bool live = outline->status == RP_STATUS_LIVE;
    timeline->length = live ? (uint32_t)rp_max(reached, outline->end.tick) : outline->end.tick;
    // An end record at the frontier's own tick leaves nothing to play, yet has a hash to check.
    push_frontier(timeline, timeline->frontier.match.tick);
    return true;
}

uint32_t rp_timeline_length(const rp_timeline *timeline) {
    return (uint32_t)rp_min(timeline->length, timeline->broken_at);
}

const rp_outline *rp_timeline_outline(const rp_timeline *timeline) {
    return &timeline->outline;
}

rp_bytes rp_timeline_file(const rp_timeline *timeline) {
    return rp_buffer_bytes(&timeline->file);
}

bool rp_timeline_require_tick(const rp_timeline *timeline, int64_t tick, rp_error *error) {
    const uint32_t length = rp_timeline_length(timeline);
    return (tick >= 0 && tick <= length) ||
           rp_fail(error, "there is no tick %lld: the replay ends at tick %u", (long long)tick,
                   length);
}

bool rp_timeline_require_seat(const rp_timeline *timeline, int seat, rp_error *error) {
    const int count = timeline->outline.header.layout.seat_count;
    return (seat >= 0 && seat < count) ||
           rp_fail(error, "there is no seat %lld: the last seat is %d", seat + 1LL, count);
}

/// The latest known playback that is not past `tick`.
static const rp_playback *nearest_before(const rp_timeline *timeline, uint32_t tick) {
    int last = RP_LENGTH(rp_playback, &timeline->keyframes) - 1;
    const rp_playback *keyframe = &RP_ITEMS(
        rp_playback, &timeline->keyframes)[rp_min(tick / timeline->keyframe_spacing, last)];
    uint32_t shown_tick = timeline->shown.match.tick;
    return shown_tick <= tick && shown_tick >= keyframe->match.tick ? &timeline->shown : keyframe;
}

void rp_timeline_seek(rp_timeline *timeline, uint32_t tick) {
    push_frontier(timeline, (uint32_t)rp_min(tick, rp_timeline_length(timeline)));
    tick = (uint32_t)rp_min(tick, rp_timeline_length(timeline));
    rp_playback *shown = &timeline->shown;
    if (shown->match.tick == tick) return;

    uint32_t before = tick ? tick - 1 : 0;
    const rp_playback *start = nearest_before(timeline, before);
    if (start != shown) rp_playback_copy(shown, start);
    rp_bytes file = rp_buffer_bytes(&timeline->file);
    rp_playback_run(shown, file, before, &timeline->fault);
    timeline->previous = rp_match_copy_state(&shown->match, timeline->previous);
    rp_playback_run(shown, file, tick, &timeline->fault);
}

const rp_match *rp_timeline_match(const rp_timeline *timeline) {
    return &timeline->shown.match;
}

const rp_playback *rp_timeline_playback(const rp_timeline *timeline) {
    return &timeline->shown;
}

rp_view rp_timeline_view(const rp_timeline *timeline, const char *names[RP_MAX_SEATS]) {
    rp_view view = rp_match_view(rp_timeline_match(timeline), names);
    view.previous = rp_timeline_previous(timeline);
    return view;
}

const void *rp_timeline_previous(const rp_timeline *timeline) {
    return timeline->previous;
}

bool rp_timeline_survey(rp_timeline *timeline, uint32_t ticks) {
    const rp_match *frontier = &timeline->frontier.match;
    push_frontier(timeline,
                  (uint32_t)rp_min((int64_t)frontier->tick + ticks, rp_timeline_length(timeline)));
    return frontier->tick < rp_timeline_length(timeline);
}

const rp_mark *rp_timeline_marks(const rp_timeline *timeline, int *count) {
    *count = RP_LENGTH(rp_mark, &timeline->marks);
    return RP_ITEMS(rp_mark, &timeline->marks);
}

const char *rp_mark_title(const rp_game *game, const rp_mark *mark) {
    if (mark->kind == RP_MARK_ABSENT) return "Away";
    if (mark->kind == RP_MARK_JOINED) return "Joined";
    return mark->kind < game->mark_titles.count ? game->mark_titles.items[mark->kind] : "Mark";
}

rp_scores rp_timeline_scores(rp_timeline *timeline) {
    const size_t kept = timeline->scores.size;
    int count = (int)(kept / score_row_size(timeline));
    if (timeline->frontier.match.tick > (count - 1) * timeline->score_spacing) {
        add_score_row(timeline);
        timeline->scores.size = kept; // The next even step takes this row's place.
        count++;
    }
    return (rp_scores){count, timeline->outline.header.layout.seat_count,
                       RP_ITEMS(int32_t, &timeline->scores)};
}

const char *rp_timeline_fault(const rp_timeline *timeline) {
    return timeline->fault.message[0] ? timeline->fault.message : NULL;
}
