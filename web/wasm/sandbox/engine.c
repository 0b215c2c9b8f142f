// Runs a sandboxed game's rules in the page, through the imports that web/js/build.js gives.
#include "sandbox/engine.h"

#include "core/hash.h"

#define IMPORT(name) __attribute__((import_module("rules"), import_name(#name)))

IMPORT(create) void *rp_rules_create(const void *rules, uint32_t *size);
IMPORT(destroy) void rp_rules_destroy(void *instance);
IMPORT(grow) void rp_rules_grow(void *instance, uint32_t size);
IMPORT(read) void rp_rules_read(void *instance, rp_address from, void *to, uint32_t size);
IMPORT(write) void rp_rules_write(void *instance, rp_address to, const void *from, uint32_t size);
IMPORT(clear) void rp_rules_clear(void *instance, rp_address start, uint32_t size);
IMPORT(run) rp_trap rp_rules_run(void *instance, rp_entry entry, uint32_t argument);
IMPORT(print) void rp_rules_print(const char *text, uint32_t size);

/// A browser cannot make a part of a memory read-only, so this has no `protect`.
const rp_engine rp_page_engine = {.create = rp_rules_create,
                                  .destroy = rp_rules_destroy,
                                  .grow = rp_rules_grow,
                                  .read = rp_rules_read,
                                  .write = rp_rules_write,
                                  .clear = rp_rules_clear,
                                  .run = rp_rules_run,
                                  .hash = rp_hash_large,
                                  .print = rp_rules_print};
