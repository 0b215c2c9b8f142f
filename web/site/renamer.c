// What web/js/renamer.js needs besides the renamer's own functions.
#include "core/renamer.h"

/// Gives the address of the result's address and size, which last until the next call.
const rp_bytes *rp_renamer_rewrite(rp_renamer *renamer, const uint8_t *bytes, size_t size);

const rp_bytes *rp_renamer_rewrite(rp_renamer *renamer, const uint8_t *bytes, size_t size) {
    static rp_bytes result;
    result = rp_renamer_feed(renamer, (rp_bytes){bytes, size});
    return &result;
}
