#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dlinfo() and dl_iterate_phdr().
#include "check/globals.h"

#include <assert.h>
#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// A signal handler takes no context.
static struct dl_phdr_info loaded;
static char *volatile first_write; ///< Or NULL.

static int find_loaded(struct dl_phdr_info *each, size_t size, void *link_map) {
    (void)size;
    loaded = *each;
    return each->dlpi_addr == ((const struct link_map *)link_map)->l_addr;
}

static char *address_of(uintptr_t offset) {
    return (char *)(loaded.dlpi_addr + offset); // NOLINT(performance-no-int-to-ptr)
}

static void protect(int access) {
    for (const ElfW(Phdr) *segment = loaded.dlpi_phdr;
         segment < loaded.dlpi_phdr + loaded.dlpi_phnum; segment++) {
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) continue;
        size_t into_page = segment->p_vaddr % (size_t)getpagesize();
        char *start = address_of(segment->p_vaddr - into_page);
        if (mprotect(start, into_page + segment->p_memsz, access) != 0) abort();
    }
}

/// Runs once. The instruction is then tried again, so a fault with another cause is still a crash.
static void on_fault(int number, siginfo_t *fault, void *context) {
    (void)number, (void)context;
    first_write = fault->si_addr;
    protect(PROT_READ | PROT_WRITE);
}

void rp_globals_watch(const rp_module *module) {
    assert(module->handle);
    struct link_map *link_map;
    if (dlinfo(module->handle, RTLD_DI_LINKMAP, (void *)&link_map) != 0) abort();
    if (!dl_iterate_phdr(find_loaded, link_map)) abort();
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
    protect(PROT_READ);
}

/// Copies item `index` of the table at `offset`. Fails if that is outside the file.
static bool read_item(rp_bytes file, size_t offset, size_t index, void *item, size_t size) {
    rp_bytes rest = rp_bytes_from(file, offset + index * size);
    if (rest.size >= size) memcpy(item, rest.data, size);
    return rest.size >= size;
}

/// The symbol that `address` is in, or NULL. dladdr() would know only the exported ones.
static const char *symbol_at(rp_bytes file, const char *address) {
    ElfW(Ehdr) header;
    ElfW(Shdr) table, names;
    ElfW(Sym) symbol;
    if (!read_item(file, 0, 0, &header, sizeof header)) return NULL;
    for (size_t i = 0; i < header.e_shnum; i++) {
        if (!read_item(file, header.e_shoff, i, &table, sizeof table) ||
            table.sh_type != SHT_SYMTAB ||
            !read_item(file, header.e_shoff, table.sh_link, &names, sizeof names)) {
            continue;
        }
        for (size_t n = 0; n < table.sh_size / sizeof symbol &&
                           read_item(file, table.sh_offset, n, &symbol, sizeof symbol);
             n++) {
            if ((size_t)(address - address_of(symbol.st_value)) >= symbol.st_size) continue;
            rp_bytes name = rp_bytes_from(file, names.sh_offset + symbol.st_name);
            return name.size ? (const char *)name.data : NULL;
        }
    }
    return NULL;
}

/// Thread-local variables lie outside the module, so they are compared with their first values.
static bool thread_locals_changed(const rp_module *module) {
    const char *now = NULL;
    dlinfo(module->handle, RTLD_DI_TLS_DATA, (void *)&now);
    for (int i = 0; now && i < loaded.dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &loaded.dlpi_phdr[i];
        for (size_t n = 0; segment->p_type == PT_TLS && n < segment->p_memsz; n++) {
            if (now[n] != (n < segment->p_filesz ? *address_of(segment->p_vaddr + n) : 0)) {
                return true;
            }
        }
    }
    return false;
}

bool rp_globals_require_unwritten(const rp_module *module, const char *function, rp_error *error) {
    if (!first_write) {
        return !thread_locals_changed(module) ||
               rp_fail(error, "%s writes to a thread-local variable", function);
    }
    rp_buffer file = {0};
    const char *name = rp_file_read(module->path, SIZE_MAX, &file, error)
                           ? symbol_at(rp_buffer_bytes(&file), first_write)
                           : NULL;
    if (name) {
        rp_error_set(error, "%s writes to the variable %s", function, name);
    } else {
        rp_error_set(error, "%s writes to a global or static variable", function);
    }
    rp_buffer_free(&file);
    return false;
}
