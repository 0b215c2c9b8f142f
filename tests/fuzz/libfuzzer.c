// Drives a target from libFuzzer. The seeds go into the corpus, if the last argument is a folder.
#include "fuzz.h"

#include "core/hash.h"

#include <inttypes.h>
#include <sys/stat.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *corpus;

void fuzz_add_seed(rp_bytes seed) {
    rp_path path = rp_path_of("%s/seed-%016" PRIx64, corpus, rp_hash(seed.data, seed.size));
    rp_error error;
    FUZZ_REQUIRE(rp_file_write(path.text, seed, RP_FILE_ORDINARY, &error));
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    struct stat status;
    test_library(); // libFuzzer follows the coverage only of what is loaded by now.
    corpus = (*argv)[*argc - 1];
    if (stat(corpus, &status) == 0 && S_ISDIR(status.st_mode)) fuzz_make_seeds();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_try((rp_bytes){data, size});
    return 0;
}
