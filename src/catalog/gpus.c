#include "catalog/gpus.h"

#include "base/text.h"

struct pci_block {
    unsigned short first, last, architecture;
};

struct models {
    unsigned short architecture; /* 0 for those that were sold with more than one chip. */
    char names[95];
};

struct chip {
    unsigned char id;
    char name[15];
};

#include "../../generated/gpus.h"

const cp_architecture *cp_architecture_at(size_t index) {
    return index < CP_COUNT(architectures) ? &architectures[index] : NULL;
}

cp_architecture cp_architecture_of(int sm) {
    for (size_t index = 0; index < CP_COUNT(architectures); index++) {
        if (architectures[index].sm == sm)
            return architectures[index];
    }
    return (cp_architecture){0};
}

int cp_gpu_of_pci_device(unsigned device) {
    for (size_t index = 0; index < CP_COUNT(pci_blocks); index++) {
        if (device >= pci_blocks[index].first && device <= pci_blocks[index].last)
            return pci_blocks[index].architecture;
    }
    return 0;
}

static const char *next_word(const char *words) {
    words += strcspn(words, " ");
    return *words ? words + 1 : words;
}

/* What follows the first of `words` at the start of `name`, or NULL. Case does not matter, nor does
 * punctuation outside a number. */
static const char *after_word(const char *name, const char *words) {
    for (const char *at = words; *at && *at != ' '; at++, name++) {
        if (at == words || !cp_is_digit(at[-1]) || !cp_is_digit(*at))
            name += strspn(name, " \t-_(");
        if (cp_lower(*name) != cp_lower(*at))
            return NULL;
    }
    return name;
}

static const char *after_brand(const char *name) {
    const char *rest = NULL;
    for (const char *brand = brands; *brand && !rest; brand = next_word(brand))
        rest = after_word(name, brand);
    return rest;
}

/* A model that ends inside a number or a word is not the one meant: T4 is not T400. */
static bool ends_model(const char *rest) {
    return cp_is_digit(rest[-1]) ? !cp_is_digit(*rest) : !cp_is_letter(*rest);
}

/* Sets `*end` to what follows the model, or to NULL if there is none. */
static int gpu_at_start(const char *name, const char **end) {
    int architecture = 0;
    for (*end = NULL; name; name = after_brand(name)) {
        for (size_t row = 0; row < CP_COUNT(models); row++) {
            for (const char *model = models[row].names; *model; model = next_word(model)) {
                const char *rest = after_word(name, model);
                if (rest && ends_model(rest) && (!*end || rest > *end)) {
                    *end = rest;
                    architecture = models[row].architecture;
                }
            }
        }
    }
    return architecture;
}

int cp_gpu_of_model(const char *model) {
    const char *end;
    return gpu_at_start(model, &end);
}

/* Text that goes on to name another GPU, as in "A100 or H100", is ambiguous. */
int cp_gpu_of_typed_model(const char *typed) {
    const char *rest, *end;
    int architecture = gpu_at_start(typed, &rest);
    for (; architecture && *rest; rest++) {
        bool starts_word = cp_is_letter(*rest) && !cp_is_alphanumeric(rest[-1]);
        int other = starts_word ? gpu_at_start(rest, &end) : 0;
        if (other && other != architecture)
            return 0;
    }
    return architecture;
}

const char *cp_gpu_model_at(size_t index) {
    return index < CP_COUNT(usual_names) ? usual_names[index] : NULL;
}

bool cp_is_gpu_architecture(int architecture) {
    return cp_architecture_of(architecture).sm != 0;
}

int cp_newest_gpu(void) {
    return architectures[CP_COUNT(architectures) - 1].sm;
}

const char *cp_unlisted_gpu_text(cp_arena *arena, int architecture) {
    return cp_format(arena, "sm_%d is newer than this cupath%s", architecture,
                     architecture < cp_newest_gpu() ? ", or no GPU has it" : "");
}

const char *cp_tegra_chip(int id) {
    for (size_t index = 0; index < CP_COUNT(chips); index++) {
        if (chips[index].id == id)
            return chips[index].name;
    }
    return NULL;
}

bool cp_is_display_card(const char *model) {
    for (size_t index = 0; index < CP_COUNT(display_cards); index++) {
        if (cp_match(display_cards[index], model))
            return true;
    }
    return false;
}
