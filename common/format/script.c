#include "format/script.h"

#include "core/descriptor.h"
#include "format/number.h"

#include <string.h>
#include <utf8proc.h>

enum { STRETCH_SIZE = 1 << 16 };

static const char blanks[] = " \t";

static void note_ignored(rp_script *script, const char *name) {
    size_t used = strlen(script->ignored), length = strlen(name);
    for (const char *at = script->ignored; (at = strstr(at, name)); at++) {
        if ((at == script->ignored || at[-1] == ' ') && (!at[length] || at[length] == ',')) return;
    }
    snprintf(script->ignored + used, sizeof script->ignored - used, "%s%s", used ? ", " : "", name);
}

static bool parse_value(const rp_control *control, char *text, int32_t *value, rp_error *error) {
    int64_t x = 1, y = 0;
    if (control->kind == RP_BUTTON) {
        if (text && !rp_parse_integer(text, 0, 1, &x)) {
            return rp_fail(error, "%s is a button, and takes no value", control->name);
        }
    } else if (control->kind == RP_AXIS) {
        if (!text || !rp_parse_integer(text, control->min, control->max, &x)) {
            return rp_fail(error, "%s needs a whole number from %d to %d, as in %s=%d",
                           control->name, control->min, control->max, control->name, control->max);
        }
    } else {
        char *comma = text ? strchr(text, ',') : NULL;
        if (comma) *comma = '\0';
        if (!comma || !rp_parse_integer(text, 0, control->columns - 1, &x) ||
            !rp_parse_integer(comma + 1, 0, control->rows - 1, &y)) {
            return rp_fail(error, "%s needs a cell from %s=0,0 to %s=%d,%d", control->name,
                           control->name, control->name, control->columns - 1, control->rows - 1);
        }
        x = rp_pointer_value((int32_t)x, (int32_t)y);
    }
    *value = (int32_t)x;
    return true;
}

static bool parse_control(rp_script *script, const rp_game *game, char *word, rp_input *input,
                          rp_error *error) {
    char *value_text = strchr(word, '=');
    if (value_text) *value_text++ = '\0';
    int control = RP_FIND_NAME(game->controls, word);
    if (control < 0) {
        if (!rp_is_identifier(word)) return rp_fail(error, "\"%.40s\" is not a control", word);
        note_ignored(script, word);
        return true;
    }
    int32_t value = 0;
    if (!parse_value(&game->controls.items[control], value_text, &value, error)) return false;
    rp_control_set(game, input, control, value);
    return true;
}

/// Lets "x = 3" and "pointer=3, 4" be single words.
static void close_up_values(char *line) {
    char *kept = line;
    for (const char *next = line; *next; next++) {
        bool blank = strchr(blanks, *next);
        bool after_sign = kept > line && strchr("=,", kept[-1]);
        char coming = next[strspn(next, blanks)];
        if (blank && (after_sign || coming == '=' || coming == ',')) continue;
        *kept++ = *next;
        if (blank) next += strspn(next, blanks) - 1;
    }
    *kept = '\0';
}

static bool parse_line(rp_script *script, const rp_game *game, char *line, rp_input *held,
                       rp_error *error) {
    line[strcspn(line, "#")] = '\0';
    close_up_values(line);
    char *rest, *word = strtok_r(line, blanks, &rest);
    if (!word) return true;
    int64_t tick;
    if (!rp_parse_integer(word, 0, rp_tick_limit(rp_game_tick_rate(game)), &tick)) {
        return rp_fail(error, "a line begins with a tick within %d hours, not \"%.40s\"",
                       RP_MAX_MATCH_HOURS, word);
    }
    if (tick < script->last_tick) {
        return rp_fail(error, "tick %s comes after tick %u; ticks must not go back", word,
                       script->last_tick);
    }
    script->last_tick = (uint32_t)tick;
    rp_input input = {0};
    while ((word = strtok_r(NULL, blanks, &rest))) {
        if (!parse_control(script, game, word, &input, error)) return false;
    }
    for (int control = 0; control < game->controls.count; control++) {
        rp_change change = {script->last_tick, 0, (uint8_t)control,
                            rp_control_get(game, &input, control)};
        if (change.delta == rp_control_get(game, held, control)) continue;
        rp_buffer_append(&script->changes, &change, sizeof change);
    }
    *held = input;
    return true;
}

/// Some whole lines from the start. Normalising takes several times their size in memory.
static rp_bytes first_lines(rp_bytes text) {
    rp_bytes beyond = rp_bytes_from(text, STRETCH_SIZE);
    const uint8_t *end = memchr(beyond.data, '\n', beyond.size);
    return end ? (rp_bytes){text.data, (size_t)(end + 1 - text.data)} : text;
}

bool rp_script_parse(rp_script *script, const rp_game *game, rp_bytes text, rp_error *error) {
    *script = (rp_script){0};
    rp_input held = {0};
    bool valid = true;
    for (int number = 1; valid && text.size;) {
        rp_bytes lines = first_lines(text);
        text = rp_bytes_from(text, lines.size);
        // One call evens out line ends, letter case, no-break spaces and a byte order mark.
        utf8proc_uint8_t *plain = NULL;
        if (memchr(lines.data, '\0', lines.size) ||
            utf8proc_map(lines.data, (utf8proc_ssize_t)lines.size, &plain,
                         UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE |
                             UTF8PROC_NLF2LF) < 0) {
            return rp_fail(error, "not UTF-8 text; save it as UTF-8");
        }
        for (char *rest = (char *)plain; valid && rest; number += rest != NULL) {
            valid = parse_line(script, game, strsep(&rest, "\n"), &held, error) ||
                    rp_fail(error, "line %d: %s", number, error->message);
        }
        free(plain);
    }
    return valid;
}

void rp_script_free(rp_script *script) {
    rp_buffer_free(&script->changes);
}

rp_input rp_script_play(rp_script_player *player, const rp_game *game, uint32_t tick) {
    const rp_buffer *changes = &player->script->changes;
    uint32_t toggled = 0;
    for (; player->next < RP_LENGTH(rp_change, changes); player->next++) {
        rp_change change = RP_ITEMS(rp_change, changes)[player->next];
        if (change.tick > tick || toggled >> change.control & 1) break;
        if (game->controls.items[change.control].kind == RP_BUTTON) toggled |= 1U << change.control;
        rp_control_set(game, &player->input, change.control, change.delta);
    }
    return player->input;
}

static void print_line(FILE *stream, const rp_game *game, uint32_t tick, const rp_input *input) {
    fprintf(stream, "%u", tick);
    for (int i = 0; i < game->controls.count; i++) {
        const rp_control *control = &game->controls.items[i];
        int32_t value = rp_control_get(game, input, i);
        if (!value) continue;
        rp_cell cell = rp_pointer_cell(value);
        fprintf(stream, " %s", control->name);
        if (control->kind == RP_AXIS) fprintf(stream, "=%d", value);
        if (control->kind == RP_POINTER) fprintf(stream, "=%d,%d", cell.x, cell.y);
    }
    putc('\n', stream);
}

void rp_script_print(FILE *stream, const rp_game *game, rp_bytes file, const rp_outline *outline,
                     int seat) {
    rp_input input = {0};
    uint32_t tick = 0;
    rp_record record;
    rp_log_cursor cursor = {.offset = outline->log_offset};
    while (rp_log_read(file, &outline->header.layout, &cursor, &record) == RP_WIRE_OK) {
        bool changes_input = record.type == RP_RECORD_CHANGE || record.type == RP_RECORD_ABSENCE;
        if (!changes_input || record.seat != seat) continue;
        if (record.tick > tick) print_line(stream, game, tick, &input);
        tick = record.tick;
        if (record.type == RP_RECORD_ABSENCE) {
            input = (rp_input){0};
        } else if (game->controls.items[record.control].kind == RP_BUTTON) {
            input.held ^= 1U << record.control;
        } else {
            input.values[record.control] =
                (int32_t)((int64_t)input.values[record.control] + record.delta);
        }
    }
    print_line(stream, game, tick, &input);
}
