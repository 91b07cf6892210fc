/* Where platforms put the driver when the loader does not know of it. */
#include "catalog/hardware.h"
#include "loader/loader.h"
#include "machine/gpus.h"
#include "sources/places.h"

#include <stdlib.h>

enum {
    LARGEST_LIST = 4 << 20
};

static const char driver_stem[] = "libcuda.so";

/* The loader's own directories have been searched already. */
static void add_dir(cp_stage *stage, const char *dir) {
    if (!cp_disk_is_among(stage->machine, cp_default_dirs(stage->machine), dir))
        cp_add_place(stage, CP_LAYOUT_LIBRARIES, dir);
}

static void add_dirs(cp_stage *stage, const char *base, const char *patterns) {
    cp_vector dirs = {0};
    CP_EACH_WORD(stage->machine->arena, pattern, cp_for_processor(stage->machine, patterns)) {
        cp_disk_glob(stage->machine, base, pattern, &dirs);
    }
    CP_EACH(const char, dir, &dirs) {
        add_dir(stage, dir);
    }
}

static bool has_sign_of_gpu(cp_machine *machine) {
    return cp_shows_running_module(machine) || cp_has_device_nodes(machine) ||
           cp_has_wsl_device(machine);
}

/* JetPack 7 installs two drivers, and only the one for the board's own GPU works. */
static void add_jetpack_dir(cp_stage *stage) {
    if (!cp_disk_is_dir(stage->machine, cp_jetpack_driver_root))
        return;
    const cp_gpu *gpu = cp_at(cp_gpus_of(stage->machine), 0);
    add_dirs(stage, cp_jetpack_driver_root, cp_jetpack_driver_for(gpu ? gpu->architecture : 0));
}

/* The kernel writes a space or a backslash in a mount point as an octal escape, such as \040. */
static const char *unescape(cp_arena *arena, const char *text) {
    char *plain = cp_duplicate(arena, text, strlen(text) + 1), *end = plain;
    if (!plain)
        return "";
    while (*text) {
        if (*text == '\\' && strspn(text + 1, "01234567") >= 3) {
            *end++ = (char)strtol(cp_copy_n(arena, text + 1, 3), NULL, 8);
            text += 4;
        } else {
            *end++ = *text++;
        }
    }
    *end = '\0';
    return plain;
}

/* Container runtimes mount the driver's files one by one, wherever they were told to. */
static void add_mount_points(cp_stage *stage) {
    enum {
        MOUNT_POINT_FIELD = 5
    };
    cp_arena *arena = stage->machine->arena;
    const char *mounts = cp_disk_text(stage->machine, "/proc/self/mountinfo", LARGEST_LIST);
    if (!mounts || !strstr(mounts, driver_stem))
        return;
    CP_EACH_FIELD(arena, line, mounts, "\n") {
        const char *rest = line, *point = NULL;
        for (int field = 0; field < MOUNT_POINT_FIELD; field++)
            point = cp_next_field(arena, &rest, " ");
        if (point && cp_is_absolute(point) && cp_after(cp_basename(point), driver_stem))
            add_dir(stage, cp_parent(arena, unescape(arena, point)));
    }
}

/* A driver that arrives after ldconfig ran is in a directory that only its settings name. */
static void add_configured_dirs(cp_stage *stage) {
    cp_machine *machine = stage->machine;
    cp_vector files = CP_LIST(machine->arena, "/etc/ld.so.conf");
    cp_disk_glob(machine, NULL, "/etc/ld.so.conf.d/*.conf", &files);
    CP_EACH(const char, file, &files) {
        CP_EACH_FIELD(machine->arena, line, cp_disk_text(machine, file, LARGEST_LIST), "\n") {
            const char *dir =
                cp_trim(machine->arena, cp_copy_n(machine->arena, line, strcspn(line, "#")));
            if (cp_is_absolute(dir))
                add_dir(stage, cp_disk_tidy(machine, dir));
        }
    }
}

static void add_dirs_near_smi(cp_stage *stage) {
    cp_arena *arena = stage->machine->arena;
    const char *tool = cp_which(stage->machine, "nvidia-smi");
    if (tool)
        add_dirs(stage, cp_parent(arena, cp_parent(arena, cp_disk_real_path(stage->machine, tool))),
                 cp_layout_dirs(CP_LAYOUT_DISTRIBUTION, CUPATH_LIB));
}

/* The kernel module's version gives the file's name, which spares listing large directories. */
static void add_unlinked_in(cp_stage *stage, const char *dir) {
    cp_machine *machine = stage->machine;
    const char *kernel = cp_kernel_driver(machine);
    CP_EACH_WORD(machine->arena, stem, "libcuda.so libnvidia-ml.so") {
        const char *link = cp_format(machine->arena, "%s/%s.1", dir, stem);
        cp_vector files = {0};
        if (!cp_disk_is_file(machine, link))
            cp_disk_glob(machine, dir,
                         cp_concat(machine->arena, stem, ".", kernel ? kernel : "#.#*"), &files);
        CP_EACH(const char, file, &files) {
            if (cp_disk_is_file(machine, file))
                cp_add_place(stage, CP_LAYOUT_DRIVER_FILE, file);
        }
    }
}

static void add_unlinked_files(cp_stage *stage) {
    cp_machine *machine = stage->machine;
    cp_vector dirs = {0};
    cp_extend(machine->arena, &dirs, *cp_library_path(machine));
    cp_extend(machine->arena, &dirs, *cp_default_dirs(machine));
    CP_EACH(const cp_place, place, &stage->places) {
        cp_push_new_dir(machine, &dirs, place->root);
    }
    CP_EACH(const char, dir, &dirs) {
        add_unlinked_in(stage, dir);
    }
}

/* Every search on a machine without a driver comes here, so the longer ways need a reason. */
void cp_driver_places(cp_stage *stage) {
    add_dirs(stage, NULL, cp_driver_dirs);
    if (!has_sign_of_gpu(stage->machine))
        return;
    add_jetpack_dir(stage);
    add_dirs(stage, NULL, cp_further_driver_dirs);
    const cp_inspection *pick =
        cp_loader_gives(stage->machine, cp_component_named(CUPATH_LIB, "cuda")->file);
    if (pick && !pick->flaw)
        return;
    if (cp_has_device_nodes(stage->machine) || cp_has_wsl_device(stage->machine)) {
        add_mount_points(stage);
        add_dirs_near_smi(stage);
        add_configured_dirs(stage);
    }
    add_unlinked_files(stage);
}
