#include "cli/arguments.h"

#include "format/number.h"

#include <getopt.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_FLAGS = 64, FIRST_LONG_CODE = 256 };

/// Flags as getopt_long() takes them.
typedef struct grammar {
    struct option options[MAX_FLAGS + 1];
    char letters[2 * MAX_FLAGS + 3];
} grammar;

static grammar begin_reading(const rp_flag *const *lists, const char *mode) {
    grammar made = {0};
    char *letter = stpcpy(made.letters, mode);
    for (int count = 0; *lists; lists++) {
        for (const rp_flag *flag = *lists; flag->name && count < MAX_FLAGS; flag++, count++) {
            int code = flag->letter ? flag->letter : FIRST_LONG_CODE + count;
            made.options[count] = (struct option){flag->name, flag->value != NULL, NULL, code};
            if (flag->letter) *letter++ = flag->letter;
            if (flag->letter && flag->value) *letter++ = ':';
        }
    }
    optind = 0;
    return made;
}

int rp_arguments_first_operand(int argc, char **argv, const rp_flag *const *lists) {
    const grammar known = begin_reading(lists, "+:");
    for (int code; (code = getopt_long(argc, argv, known.letters, known.options, NULL)) != -1;) {
        if (code == '?' || code == ':') return 0;
    }
    return optind < argc ? optind : 0;
}

bool rp_arguments_parse(rp_arguments *arguments, int argc, char **argv, const rp_flag *const *lists,
                        rp_error *error) {
    const grammar known = begin_reading(lists, ":");
    *arguments = (rp_arguments){0};
    for (int code; (code = getopt_long(argc, argv, known.letters, known.options, NULL)) != -1;) {
        if (code == ':') return rp_fail(error, "%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < FIRST_LONG_CODE) {
            return rp_fail(error, "unknown option -%c", optopt);
        }
        if (code == '?') return rp_fail(error, "unknown option %s", argv[optind - 1]);
        const struct option *option = known.options;
        while (option->val != code) option++;
        rp_given_flag given = {option->name, optarg ? optarg : ""};
        rp_buffer_append(&arguments->flags, &given, sizeof given);
    }
    arguments->operands = argv + optind;
    arguments->operand_count = argc - optind;
    return true;
}

void rp_flags_print(FILE *stream, const rp_flag *const *lists) {
    for (; *lists; lists++) {
        for (const rp_flag *flag = *lists; flag->name; flag++) {
            int width =
                flag->letter ? fprintf(stream, "  -%c, ", flag->letter) : fprintf(stream, "  ");
            width += fprintf(stream, "--%s %s", flag->name, flag->value ? flag->value : "");
            fprintf(stream, "%*s %s\n", width < 25 ? 25 - width : 0, "", flag->help);
        }
    }
}

const char *rp_flag_nth(const rp_arguments *arguments, const char *name, int index) {
    for (int i = 0; i < RP_LENGTH(rp_given_flag, &arguments->flags); i++) {
        rp_given_flag given = RP_ITEMS(rp_given_flag, &arguments->flags)[i];
        if (strcmp(given.name, name) == 0 && index-- == 0) return given.value;
    }
    return NULL;
}

const char *rp_flag_text(const rp_arguments *arguments, const char *name) {
    const char *last = NULL;
    for (int i = 0; rp_flag_nth(arguments, name, i); i++) last = rp_flag_nth(arguments, name, i);
    return last;
}

bool rp_flag_integer(const rp_arguments *arguments, const char *name, int64_t min, int64_t max,
                     int64_t *value, rp_error *error) {
    const char *text = rp_flag_text(arguments, name);
    return !text || rp_parse_integer(text, min, max, value) ||
           rp_fail(error, "--%s needs a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                   name, min, max, text);
}
