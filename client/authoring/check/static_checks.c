#include "check/static_checks.h"

#include "core/wire.h"
#include "ui/bindings.h"

#include <string.h>

static bool check_names(const rp_control *control, const char *names, bool pad, rp_error *error) {
    rp_text list = rp_text_of("%s", names ? names : "");
    for (char *rest = list.text; rest;) {
        const char *name = strsep(&rest, ", ");
        rp_source source = pad ? rp_pad_source(name) : rp_key_source(name);
        if (!name[0] || (source && strcmp(rp_source_name(source).text, name) == 0)) continue;
        return rp_fail(error, "control %s is bound to \"%s\", which is no %s", control->name, name,
                       pad ? "part of a pad; write such as a, dpleft, leftx or -leftx"
                           : "key; write such as KeyA, Digit1, ArrowLeft, Space or MouseLeft");
    }
    return true;
}

bool rp_check_bindings(const rp_game *game, rp_error *error) {
    for (int i = 0; i < game->controls.count; i++) {
        const rp_control *control = &game->controls.items[i];
        if (!check_names(control, control->keys, false, error) ||
            !check_names(control, control->negative_keys, false, error) ||
            !check_names(control, control->pad, true, error)) {
            return false;
        }
    }
    return true;
}

bool rp_check_wasm(const rp_module *module, rp_error *error) {
    enum { PREAMBLE_SIZE = 8, IMPORT_SECTION = 2 };
    rp_path path = rp_module_wasm_path(module);
    rp_buffer file = {0};
    bool passed = rp_file_read(path.text, SIZE_MAX, &file, error) &&
                  rp_module_check_wasm(module, rp_buffer_bytes(&file), error);
    rp_wire sections = rp_wire_reader(rp_bytes_from(rp_buffer_bytes(&file), PREAMBLE_SIZE));
    // A sandboxed game's system calls were refused when it was built.
    while (passed && !module->game->sandbox && sections.input.size &&
           sections.status == RP_WIRE_OK) {
        uint32_t kind = 0, count = 0;
        rp_bytes contents = {0};
        rp_wire_u32(&sections, &kind);
        rp_wire_bytes(&sections, &contents);
        if (kind != IMPORT_SECTION) continue;
        char source[64] = "", name[64] = "";
        rp_wire imports = rp_wire_reader(contents);
        rp_wire_u32(&imports, &count);
        rp_wire_text(&imports, source, sizeof source);
        rp_wire_text(&imports, name, sizeof name);
        passed = rp_fail(error,
                         "%s needs the system call %s, so no browser can run it. A game may "
                         "not use clocks, files or the environment, even to draw",
                         path.text, name);
    }
    rp_buffer_free(&file);
    return passed;
}
