#include "model/compact.h"
#include "model/object.h"
#include "support/testing.h"

#include <reprise/random.h>
#include <string.h>

/// Nested values whose strings are full of JSON's own marks.
static json_t *random_value(rp_random *random, int depth) {
    static const char *const texts[] = {"", "a", "ab", "\\", "\"", "\\\"", "},{", "],\"a\":[", "é"};
    int kind = rp_random_below(random, depth ? 4 : 2);
    if (kind == 0) return json_integer(rp_random_below(random, 200) - 100);
    if (kind == 1) return json_string(texts[rp_random_below(random, RP_COUNT(texts))]);
    json_t *container = kind == 2 ? json_array() : json_object();
    for (int i = rp_random_below(random, 4); i > 0; i--) {
        json_t *inner = random_value(random, depth - 1);
        kind == 2 ? json_array_append_new(container, inner)
                  : json_object_set_new(container, texts[i], inner);
    }
    return container;
}

static void each_member_is_found_as_jansson_prints_it(void **state) {
    (void)state;
    static const char *const names[] = {"tick_rate", "ticks", "tick", "a"};
    rp_random random = {1};
    rp_buffer items = {0};
    for (int round = 0; round < 500; round++) {
        json_t *object = json_object();
        int count = round % (RP_COUNT(names) + 1);
        for (int i = 0; i < count; i++) {
            json_object_set_new(object, names[i], random_value(&random, 3));
        }
        char *text = rp_json_text(object);
        rp_compact_split((rp_bytes){(uint8_t *)text, strlen(text)}, &items);
        assert_int_equal(RP_LENGTH(rp_bytes, &items), count);
        for (int i = 0; i < RP_COUNT(names); i++) {
            const json_t *value = json_object_get(object, names[i]);
            char *printed = value ? rp_json_text(value) : NULL;
            size_t quote = json_is_string(value);
            rp_bytes found = rp_compact_member(&items, names[i]);
            assert_int_equal(found.size, printed ? strlen(printed) - 2 * quote : 0);
            if (printed) assert_memory_equal(found.data, printed + quote, found.size);
            free(printed);
        }
        free(text);
        json_decref(object);
    }
    rp_buffer_free(&items);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_member_is_found_as_jansson_prints_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
