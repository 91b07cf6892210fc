/* The processors that CUDA exists for, and what Linux calls each. */
#ifndef CP_PROCESSORS_H
#define CP_PROCESSORS_H

#include <stddef.h>

typedef struct cp_processor {
    char name[12];   /* As in x86_64-linux-gnu: `@` in a pattern. */
    char target[8];  /* As in a toolkit's targets/sbsa-linux: `%` in a pattern. */
    char loader[28]; /* The path that programs name as their interpreter. */
    unsigned short elf_machine;
    unsigned short cache_flags; /* Those of its entries in ld.so.cache. */
} cp_processor;

/* NULL past the last. */
const cp_processor *cp_processor_at(size_t index);
/* The one that cupath was built for. */
const cp_processor *cp_native_processor(void);

#endif
