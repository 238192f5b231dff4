/* Sending the program's calls of libc and of the kernel's vDSO to this runtime. */

#include <link.h>

enum { PAGE = 4096 };

static uintptr_t page_floor(uintptr_t address) { return address & -(uintptr_t)PAGE; }
static uintptr_t page_ceiling(uintptr_t address) { return page_floor(address + PAGE - 1); }

static long as_libc_result(long result) {
    if (!failed(result)) return result;
    errno = -result;
    return -1;
}

/* Makes `function` jump to `target`, unless it is missing or cannot be changed. */
static void redirect(char *function, uintptr_t target) {
    unsigned char jump[12] = {0x48, 0xb8, [10] = 0xff, 0xe0}; /* movabs $target, %rax; jmp *%rax */
    memcpy(jump + 2, &target, sizeof target);
    uintptr_t page = page_floor((uintptr_t)function);
    size_t span = (uintptr_t)function + sizeof jump - page;
    if (!function || CALL(SYS_mprotect, page, span, PROT_READ | PROT_WRITE | PROT_EXEC)) return;
    memcpy(function, jump, sizeof jump);
    CALL(SYS_mprotect, page, span, PROT_READ | PROT_EXEC);
}

/* Zero if there is none. */
static uintptr_t vdso_function(const char *name) {
    extern unsigned long __getauxval(unsigned long type);
    uintptr_t image = __getauxval(AT_SYSINFO_EHDR);
    if (!image) return 0;
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(image + header->e_shoff);
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_type != SHT_DYNSYM) continue;
        const char *names = (const char *)(image + sections[section->sh_link].sh_offset);
        const Elf64_Sym *symbols = (const Elf64_Sym *)(image + section->sh_offset);
        for (size_t i = 0; i < section->sh_size / sizeof *symbols; i++) {
            const char *other = names + symbols[i].st_name;
            if (starts_with(other, name) && starts_with(name, other)) return image + symbols[i].st_value;
        }
    }
    return 0;
}

/* A list of these ends with an `old` of zero. */
struct replacement {
    uintptr_t old, new;
};

static int replace_in_object(struct dl_phdr_info *object, size_t size, void *replacements) {
    /* Tables of functions come first; what follows may be a program's huge array. */
    enum { SEARCHED_BYTES = 1 << 20 };
    (void)size;
    for (const Elf64_Phdr *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) continue;
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        uintptr_t end = start + (segment->p_filesz < SEARCHED_BYTES ? segment->p_filesz : SEARCHED_BYTES);
        for (uintptr_t *word = (uintptr_t *)((start + 7) & -8); (uintptr_t)(word + 1) <= end; word++) {
            for (const struct replacement *it = replacements; it->old; it++) {
                if (*word != it->old) continue;
                if (!CALL(SYS_mprotect, page_floor((uintptr_t)word), PAGE, PROT_READ | PROT_WRITE)) *word = it->new;
            }
        }
    }
    return 0;
}

/* libc reaches the vDSO through pointers, which have no names that are safe to use. */
static void replace_pointers(struct replacement *replacements) {
    dl_iterate_phdr(replace_in_object, replacements);
}
