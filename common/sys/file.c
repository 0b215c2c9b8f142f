#include "sys/file.h"

#include "sys/bundle.h"
#include "sys/system.h"

#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16 };

rp_path rp_path_of(const char *format, ...) {
    rp_path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

bool rp_data_path(const char *name, rp_path *path, rp_error *error) {
    rp_path home;
    if (!rp_system_data_home(&home, error)) return false;
    rp_path folder = *path = rp_path_of("%s/%s/%s", home.text, rp_this_bundle.data_folder, name);
    *strrchr(folder.text, '/') = '\0';
    return rp_make_folders(folder.text, error);
}

rp_path rp_install_root(const char *program) {
    rp_path folder = rp_system_program_folder(program);
    return rp_path_of("%s", dirname(folder.text));
}

bool rp_file_read(const char *path, size_t max_size, rp_buffer *contents, rp_error *error) {
    FILE *file = rp_system_open(path);
    if (!file) return rp_fail(error, "cannot read %s: %s", path, strerror(errno));
    bool too_large = (size_t)rp_file_status_of(path).size > max_size;
    size_t start = contents->size;
    for (size_t got = READ_SIZE; got == READ_SIZE && !too_large;) {
        got = fread(rp_buffer_extend(contents, READ_SIZE), 1, READ_SIZE, file);
        contents->size -= READ_SIZE - got;
        too_large = contents->size - start > max_size;
    }
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    rp_buffer_print(contents, "%s", "");
    if (too_large) return rp_fail(error, "%s is larger than %zu bytes", path, max_size);
    return !cause || rp_fail(error, "cannot read %s: %s", path, strerror(cause));
}

rp_path rp_draft_path(const char *path) {
    return rp_path_of("%s.%d.part", path, getpid());
}
