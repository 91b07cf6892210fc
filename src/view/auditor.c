/* The files of the module that lets a program's run path outrank the view. See auditor/. */
#include "loader/loader.h"
#include "view/contents.h"

/* Each ends in a 0 that is no part of it, so that it can be empty. */
static const unsigned char auditor[] = {
#include "auditor.inc"
};
static const unsigned char declining[] = {
#include "declining.inc"
};

bool cp_can_use_auditor(cp_machine *machine) {
    return sizeof auditor > 1 && cp_loader_suits_auditor(machine);
}

static void add_module(cp_tree *tree, const char *platforms, const unsigned char *bytes,
                       size_t size) {
    cp_arena *arena = tree->machine->arena;
    CP_EACH_WORD(arena, platform, platforms) {
        if (size)
            cp_tree_add_binary(tree, cp_join(arena, platform, CP_AUDITOR_NAME),
                               (cp_bytes){bytes, size});
    }
}

/* A directory for each value that glibc gives $PLATFORM. */
cp_tree cp_auditor_tree(cp_machine *machine) {
    cp_tree tree = {.machine = machine};
    const char *processor = cp_native_processor()->name;
    add_module(&tree, cp_equal(processor, "x86_64") ? "x86_64 haswell xeon_phi" : processor,
               auditor, sizeof auditor - 1);
    add_module(&tree, "i686", declining, sizeof declining - 1);
    cp_tree_seal(&tree);
    return tree;
}
