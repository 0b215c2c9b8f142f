// Drives a target without libFuzzer, so with any compiler: the same mutations on every run.
#include "fuzz.h"

#include "format/number.h"

static rp_buffer seeds; // Of rp_buffer.

void fuzz_add_seed(rp_bytes seed) {
    rp_buffer copy = {0};
    rp_buffer_append(&copy, seed.data, seed.size);
    rp_buffer_append(&seeds, &copy, sizeof copy);
}

static void mutate(rp_buffer *input, rp_random *random) {
    static const uint8_t awkward[] = {0, 1, 0x7f, 0x80, 0xff, '-', '9', '.', '\n', '"', '%'};
    if (!input->size) return;
    const int at = rp_random_below(random, (int)input->size);
    const int length = rp_random_between(random, 1, (int)rp_min((int)input->size - at, 12));
    switch (rp_random_below(random, 6)) {
    case 0: input->data[at] ^= 1 << rp_random_below(random, 8); break;
    case 1: input->data[at] = (uint8_t)rp_random_next(random); break;
    case 2:
        memset(input->data + at, awkward[rp_random_below(random, RP_COUNT(awkward))], length);
        break;
    case 3: rp_buffer_remove(input, at, length); break;
    case 4: input->size = at; break;
    default: // Repeats a piece.
        rp_buffer_extend(input, length);
        memmove(input->data + at + length, input->data + at, input->size - at - length);
    }
}

/// The copy has no spare bytes, so that the sanitizer sees a read past its end.
static bool try_exact_copy(const rp_buffer *input) {
    uint8_t *copy = rp_duplicate(input->data, input->size);
    bool accepted = fuzz_try((rp_bytes){copy, input->size});
    free(copy);
    return accepted;
}

int main(int argc, char **argv) {
    int64_t rounds = 0;
    FUZZ_REQUIRE(argc == 2 && rp_parse_integer(argv[1], 1, INT32_MAX, &rounds));
    fuzz_make_seeds();
    const rp_buffer *each = RP_ITEMS(rp_buffer, &seeds);
    const int seed_count = RP_LENGTH(rp_buffer, &seeds);
    for (int i = 0; i < seed_count; i++) FUZZ_REQUIRE(try_exact_copy(&each[i]));

    rp_random random = {1};
    int accepted = 0;
    for (int64_t round = 0; round < rounds; round++) {
        const rp_buffer *seed = &each[rp_random_below(&random, seed_count)];
        rp_buffer input = {0};
        rp_buffer_append(&input, seed->data, seed->size);
        for (int i = 0; i <= round % 4; i++) mutate(&input, &random);
        accepted += try_exact_copy(&input);
        rp_buffer_free(&input);
    }
    printf("%d of %d mutations were accepted\n", accepted, (int)rounds);
    return accepted ? 0 : 1; // With none, nothing past the first check was tested.
}
