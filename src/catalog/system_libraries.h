/* Libraries that are not NVIDIA's, and that packages expect of the system. */
#ifndef CP_SYSTEM_LIBRARIES_H
#define CP_SYSTEM_LIBRARIES_H

/* Arrays, since each pointer in a table costs a relocation at every start. */
typedef struct cp_system_library {
    char name[24];                    /* A pattern of its soname. */
    char deb[24], rpm[24], conda[24]; /* The packages that bring it. */
} cp_system_library;

/* NULL if the catalog does not know it. */
const cp_system_library *cp_system_library_named(const char *soname);

#endif
