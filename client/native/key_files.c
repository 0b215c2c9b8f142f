#include "native/key_files.h"

#include "sys/file.h"

#include <sodium.h>
#include <string.h>

enum { HEX_SIZE = 2 * RP_KEY_SIZE + 1, MAX_KEY_FILE_SIZE = 1024 };

static bool read_key(const char *path, uint8_t key[RP_KEY_SIZE], rp_error *error) {
    rp_buffer text = {0};
    size_t size = 0;
    bool read =
        rp_file_read(path, MAX_KEY_FILE_SIZE, &text, error) &&
        ((sodium_hex2bin(key, RP_KEY_SIZE, (const char *)text.data, text.size, " \t\r\n", &size,
                         NULL) == 0 &&
          size == RP_KEY_SIZE) ||
         rp_fail(error, "%s is damaged: a key is %d hexadecimal digits", path, HEX_SIZE - 1));
    rp_buffer_free(&text);
    return read;
}

static bool write_key(const char *path, const uint8_t key[RP_KEY_SIZE], rp_file_access access,
                      rp_error *error) {
    char line[HEX_SIZE];
    sodium_bin2hex(line, sizeof line, key, RP_KEY_SIZE);
    line[HEX_SIZE - 1] = '\n';
    return rp_file_write(path, (rp_bytes){(uint8_t *)line, sizeof line}, access, error);
}

/// Of two programs that start at once, both use the key that was written first.
bool rp_keys_load_player(rp_identity *identity, rp_error *error) {
    rp_path path;
    uint8_t seed[RP_KEY_SIZE];
    if (sodium_init() < 0) abort();
    randombytes_buf(seed, sizeof seed);
    if (!rp_data_path("player.key", &path, error) ||
        (!rp_file_status_of(path.text).exists &&
         !write_key(path.text, seed, RP_FILE_PRIVATE_ONCE, error)) ||
        !read_key(path.text, seed, error)) {
        return false;
    }
    *identity = rp_identity_from_seed(seed);
    return true;
}

rp_trust rp_keys_check_server(const char *server, const uint8_t key[RP_KEY_SIZE], bool accept_new,
                              rp_error *error) {
    rp_path path;
    if (!rp_data_path(rp_path_of("servers/%s.key", server).text, &path, error))
        return RP_TRUST_FAILED;
    *strrchr(path.text, ':') = '_';

    uint8_t known[RP_KEY_SIZE];
    bool met = rp_file_status_of(path.text).exists;
    bool readable = met && read_key(path.text, known, error);
    if (readable && memcmp(known, key, RP_KEY_SIZE) == 0) return RP_TRUSTED;
    if (!met || accept_new) {
        return write_key(path.text, key, RP_FILE_PRIVATE, error) ? RP_TRUSTED : RP_TRUST_FAILED;
    }
    if (readable) {
        rp_error_set(error,
                     "the key of %s has changed, so it may be another server posing as it; if the "
                     "server was set up anew, pass --accept-new-key or delete %s",
                     server, path.text);
    }
    return RP_KEY_CHANGED;
}
