// populate FOLDER COUNT: makes FOLDER/server.db with that many matches, for the benchmarks.
#include "format/number.h"
#include "population.h"

int main(int argc, char **argv) {
    int64_t count;
    if (argc != 3 || !rp_parse_integer(argv[2], 1, 100000000, &count)) return 2;
    site self;
    site_open(&self, argv[1]);
    population_store(self.archive, (int)count);
    site_close(&self);
    return 0;
}
