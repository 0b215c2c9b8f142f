#include "population.h"
#include "storage/schema.h"
#include "support/testing.h"

/// Opens the database with one more migration than it has had, and then with `last` too.
static bool migrate(const site *place, const char *last, rp_error *error) {
    const rp_asset table = {.bytes = (const uint8_t *)"CREATE TABLE later (x)"};
    const rp_asset final = {.bytes = (const uint8_t *)last};
    const rp_asset *list[64] = {0};
    int count = 0;
    for (; rp_migrations[count]; count++) list[count] = rp_migrations[count];
    list[count] = &table;
    list[count + 1] = &final;
    rp_db *db = rp_schema_open(place->database.text, list, error);
    bool opened = db;
    rp_db_close(db);
    return opened;
}

static void migrations_apply_all_together_or_not_at_all(void **state) {
    (void)state;
    site place;
    rp_error error;
    site_open(&place, NULL);
    site_close(&place);

    assert_false(migrate(&place, "INSERT INTO nowhere VALUES (1)", &error));
    assert_contains(error.message, "nowhere");
    rp_db *db = rp_schema_inspect(place.database.text, false, &error);
    assert_non_null(db);
    assert_int_equal(rp_db_number(db, "SELECT count(*) FROM sqlite_schema WHERE name = 'later'"),
                     0);
    rp_db_close(db);

    assert_true(migrate(&place, "INSERT INTO later VALUES (1)", &error));
    assert_true(migrate(&place, "this is never run", &error));
    assert_null(rp_schema_inspect(place.database.text, false, &error));
    assert_contains(error.message, "newer");
    site_remove(&place);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(migrations_apply_all_together_or_not_at_all)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
