// Puts the rules in a sandboxed game's build, for the page to run beside it.
__asm__(".section .rodata.rp_rules,\"\",@\n"
        ".globl rp_rules_start\n"
        "rp_rules_start:\n"
        ".incbin \"rules.wasm\"\n"
        ".Lend:\n"
        ".size rp_rules_start, .Lend - rp_rules_start\n"
        ".section .rodata.rp_rules_size,\"\",@\n"
        ".globl rp_rules_size\n"
        ".p2align 2\n"
        "rp_rules_size:\n"
        ".int32 .Lend - rp_rules_start\n"
        ".size rp_rules_size, 4\n");
