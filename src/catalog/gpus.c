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

/* Clouds name their instances like the models with one digit, as in p4d.24xlarge and a2-highgpu-1g.
 * So only a number may follow such a model, as in L4-24Q, or the G of the T4G. */
static bool is_like_an_instance(const char *typed, const char *rest) {
    if (rest - typed < 2 || !cp_is_digit(rest[-1]) || cp_is_digit(rest[-2]))
        return false;
    const char *next = rest + strspn(rest, "-_");
    return *next == '.' || (cp_is_letter(*next) && !cp_equal_any_case(rest, "g"));
}

/* Whether a word after the model says something else: another GPU, a capability or a driver. */
static bool changes_meaning(const char *word, int architecture) {
    const char *end;
    int other = gpu_at_start(word, &end);
    size_t digits = strspn(word, "0123456789");
    bool is_number = digits && !cp_is_letter(word[digits]);
    if (other && (is_number || !digits))
        return other != architecture;
    if (is_number)
        return word[digits] == '.' || (digits > 2 && word[-1] == ' ');
    return cp_after_any_case(word, "sm") || cp_after_any_case(word, "or ") ||
           cp_after_any_case(word, "and ");
}

int cp_gpu_of_typed_model(const char *typed) {
    const char *rest;
    int architecture = gpu_at_start(typed, &rest);
    if (!architecture || is_like_an_instance(typed, rest) || strpbrk(rest, "/|&+@<>=*?") ||
        cp_ends_with(rest, "large"))
        return 0;
    for (; *rest; rest++) {
        if (cp_is_alphanumeric(*rest) && !cp_is_alphanumeric(rest[-1]) &&
            changes_meaning(rest, architecture))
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
