#include "core/host_port.h"
#include "support/testing.h"

static void an_address_is_found_in_what_is_typed_or_pasted(void **state) {
    (void)state;
    static const struct {
        const char *typed, *text, *host;
        int port;
    } cases[] = {
        {"example.test", "example.test", "example.test", 0},
        {"127.0.0.1:65535", "127.0.0.1:65535", "127.0.0.1", 65535},
        {" \tExample.TEST:1\r\n", "Example.TEST:1", "example.test", 1},
        {"http://example.test:9000/live?t=1:2", "example.test:9000", "example.test", 9000},
        {"https://example.test/a:1", "example.test", "example.test", 0},
    };
    for (int i = 0; i < RP_COUNT(cases); i++) {
        rp_host_port address;
        assert_true(rp_host_port_parse(cases[i].typed, &address, &(rp_error){""}));
        assert_string_equal(address.text, cases[i].text);
        assert_string_equal(address.host, cases[i].host);
        assert_int_equal(address.port, cases[i].port);
    }
}

static void a_missing_host_or_an_impossible_port_is_refused_and_quoted(void **state) {
    (void)state;
    static const char *const cases[] = {"",      " ",     ":7470",      "http://",
                                        "a:",    "a:0",   "a:-1",       "a:65536",
                                        "a:80x", "a:1:2", "[::1]:7470", "a:99999999999999999999"};
    for (int i = 0; i < RP_COUNT(cases); i++) {
        rp_error error = {""};
        assert_false(rp_host_port_parse(cases[i], &(rp_host_port){0}, &error));
        assert_contains(error.message, "a server is HOST:PORT");
        assert_contains(error.message, cases[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_is_found_in_what_is_typed_or_pasted),
        cmocka_unit_test(a_missing_host_or_an_impossible_port_is_refused_and_quoted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
