/* The .pth files of a site directory, and the import hooks that editable installs start in them. */
#ifndef CP_PTH_H
#define CP_PTH_H

#include "base/vector.h"

enum {
    CP_LARGEST_PTH = 1 << 20
};

typedef struct cp_pth_entry {
    enum {
        CP_PTH_DIR,    /* A directory that joins sys.path. */
        CP_PTH_SITE,   /* One whose own .pth files count too. */
        CP_PTH_IMPORT, /* The file of a module that is imported, if it lies in the site. */
    } kind;
    const char *path; /* Absolute. */
} cp_pth_entry;

/* Each cp_pth_entry of a .pth file in `site`. `text` may be NULL. */
cp_vector cp_pth_read(cp_arena *arena, const char *site, const char *text);

typedef struct cp_quoted_path {
    const char *path;
    bool follows_name; /* As in 'torch': '/src/torch', or in the arguments ('torch', '/src/torch').
                        */
    bool is_key;       /* Of a dictionary. */
} cp_quoted_path;

/* A cp_quoted_path for each absolute path in Python source or JSON. `text` may be NULL. */
cp_vector cp_quoted_paths(cp_arena *arena, const char *text);

#endif
