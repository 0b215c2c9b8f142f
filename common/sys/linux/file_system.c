#include "sys/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *rp_system_open(const char *path) {
    return fopen(path, "rb");
}

bool rp_system_data_home(rp_path *home, rp_error *error) {
    const char *data = getenv("XDG_DATA_HOME"), *user = getenv("HOME");
    bool has_data = data && *data;
    if (!has_data && !user) return rp_fail(error, "neither XDG_DATA_HOME nor HOME is set");
    *home = has_data ? rp_path_of("%s", data) : rp_path_of("%s/.local/share", user);
    return true;
}

static rp_path find_on_path(const char *program) {
    const char *folders = strchr(program, '/') ? NULL : getenv("PATH");
    while (folders && *folders) {
        int length = (int)strcspn(folders, ":");
        rp_path candidate = rp_path_of("%.*s/%s", length, folders, program);
        if (access(candidate.text, X_OK) == 0) return candidate;
        folders += length + (folders[length] == ':');
    }
    return rp_path_of("%s", program);
}

rp_path rp_system_program_folder(const char *program) {
    rp_path found = find_on_path(program), resolved;
    if (!realpath(found.text, resolved.text)) resolved = found;
    return rp_path_of("%s", dirname(resolved.text));
}

bool rp_make_folders(const char *path, rp_error *error) {
    rp_path parent = rp_path_of("%s", path);
    if (access(path, F_OK) == 0) return true;
    if (errno == ENOENT && !rp_make_folders(dirname(parent.text), error)) return false;
    return mkdir(path, 0700) == 0 || errno == EEXIST ||
           rp_fail(error, "cannot make the folder %s: %s", path, strerror(errno));
}

rp_file_status rp_file_status_of(const char *path) {
    struct stat of;
    if (stat(path, &of) != 0) return (rp_file_status){0};
    return (rp_file_status){true,        S_ISREG(of.st_mode), of.st_size, (int64_t)of.st_ino,
                            of.st_mtime, of.st_ctime};
}

bool rp_folder_list(const char *folder, const char *suffix, rp_buffer *names, rp_error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) return rp_fail(error, "cannot read the folder %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name, *ending = strrchr(name, '.');
        if (ending && strcasecmp(ending, suffix) == 0) {
            rp_copy_text(rp_buffer_extend(names, sizeof(rp_file_name)), sizeof(rp_file_name), name);
        }
        free(entries[i]);
    }
    free(entries);
    return true;
}

bool rp_file_sync(FILE *file) {
    return fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
}

static bool write_and_close(int descriptor, rp_bytes contents) {
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file) return false;
    bool written = (!contents.size || fwrite(contents.data, contents.size, 1, file) == 1) &&
                   rp_file_sync(file);
    return fclose(file) == 0 && written;
}

bool rp_file_write(const char *path, rp_bytes contents, rp_file_access access, rp_error *error) {
    // A rename would replace a device, a pipe or a link, such as /dev/stdout, and not write to it.
    struct stat status;
    bool in_place = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    rp_path draft = in_place ? rp_path_of("%s", path) : rp_draft_path(path);
    int descriptor =
        open(draft.text, O_WRONLY | O_CREAT | O_TRUNC, access == RP_FILE_ORDINARY ? 0666 : 0600);
    bool written = write_and_close(descriptor, contents);
    if (written && !in_place) {
        written = access == RP_FILE_PRIVATE_ONCE ? link(draft.text, path) == 0 || errno == EEXIST
                                                 : rename(draft.text, path) == 0;
    }
    if (!written) rp_error_set(error, "cannot write %s: %s", path, strerror(errno));
    if (!in_place) unlink(draft.text);
    return written;
}

FILE *rp_file_open_locked(const char *path) {
    FILE *file = fopen(path, "ab");
    if (!file) return NULL;
    setvbuf(file, NULL, _IONBF, 0);
    fcntl(fileno(file), F_SETLK, &(struct flock){.l_type = F_WRLCK}); // Not every disk has locks.
    return file;
}

bool rp_file_is_locked_by_another(const char *path) {
    int file = open(path, O_WRONLY);
    if (file < 0) return false;
    bool locked = lockf(file, F_TEST, 0) != 0 && (errno == EACCES || errno == EAGAIN);
    close(file);
    return locked;
}
