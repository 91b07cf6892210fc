/* The devices and names are those of NVIDIA's list of supported GPUs, through driver 595, and of
 * the PCI ID Repository for older ones. No table holds a pointer, so none needs relocating. */
#include "catalog/gpus.h"

#include "base/text.h"

static const unsigned char architectures[] = {20, 21,  30,  32,  35,  37,  50,  52, 53, 60,
                                              61, 62,  70,  72,  75,  80,  86,  87, 88, 89,
                                              90, 100, 101, 103, 107, 110, 120, 121};

/* NVIDIA gives each chip a block of PCI device numbers, and the chip decides the capability. */
static const struct {
    unsigned short first, last, architecture;
} pci_blocks[] = {
    {0x06C0, 0x06DF, 20},  /* GF100 */
    {0x0DC0, 0x0E3F, 21},  /* GF106, GF108, GF104 */
    {0x0F00, 0x0F3F, 21},  /* GF108 */
    {0x0FC0, 0x0FFF, 30},  /* GK107 */
    {0x1000, 0x102C, 35},  /* GK110 */
    {0x102D, 0x102D, 37},  /* GK210 */
    {0x102E, 0x103F, 35},  /* GK110 */
    {0x1040, 0x107F, 21},  /* GF119 */
    {0x1080, 0x109F, 20},  /* GF110 */
    {0x1140, 0x117F, 21},  /* GF117 */
    {0x1180, 0x11FF, 30},  /* GK104, GK106 */
    {0x1200, 0x127F, 21},  /* GF114, GF116 */
    {0x1280, 0x12BF, 35},  /* GK208 */
    {0x1340, 0x13BF, 50},  /* GM108, GM107 */
    {0x13C0, 0x143F, 52},  /* GM204, GM206 */
    {0x15C0, 0x15FF, 60},  /* GP100 */
    {0x1600, 0x167F, 52},  /* GM204, GM206 */
    {0x1700, 0x173F, 60},  /* GP100 */
    {0x1740, 0x17BF, 50},  /* GM108, GM107 */
    {0x17C0, 0x17FF, 52},  /* GM200 */
    {0x1B00, 0x1D7F, 61},  /* GP102 to GP108 */
    {0x1D80, 0x1DFF, 70},  /* GV100 */
    {0x1E00, 0x1FFF, 75},  /* TU102 to TU117 */
    {0x2080, 0x20FF, 80},  /* GA100 */
    {0x2180, 0x21FF, 75},  /* TU116 */
    {0x2200, 0x227F, 86},  /* GA102 */
    {0x2300, 0x237F, 90},  /* GH100 */
    {0x2400, 0x25FF, 86},  /* GA103 to GA107 */
    {0x2680, 0x28FF, 89},  /* AD102 to AD107 */
    {0x2900, 0x29FF, 100}, /* GB100, GB102 */
    {0x2B00, 0x2B7F, 110}, /* GB10B, in Thor */
    {0x2B80, 0x2DFF, 120}, /* GB202 to GB207 */
    {0x2E00, 0x2E7F, 121}, /* GB20B, in GB10 */
    {0x2F00, 0x2F7F, 120}, /* GB205 */
    {0x3180, 0x31FF, 103}, /* GB110 */
};

/* Words that may come before a model. */
static const char brands[] =
    "NVIDIA GeForce Tesla Quadro GRID Jetson Tegra AGX IGX HGX DGX RTX GTX GT";

/* Models, without spaces. The longest that starts a name counts, so 1080 also stands for the
 * 1080 Ti. The first row has those that were sold with more than one chip. */
static const struct {
    unsigned char architecture;
    char names[95];
} models[] = {
    {0, "670M 675M 710M 720M 740M 860M A2000Ada A4000Ada A4500Ada A5000Ada A6000Ada"},
    {30, "650 660 670 670MX 675MX 680 690 740 745M 750M 755M 760 765M 770 775M 780M 870M 880M"},
    {30, "K1 K2 K8 K10 K340 K420 K500M K520 K600 K1000M K1100M K2000 K2100M K3000M K3100M"},
    {30, "K4000 K4100M K4200 K5000 K5100M NVS510"},
    {32, "TK1 TegraK1"},
    {35, "710 720 735M 780 825M 910M 920M GTXTITAN TITANBlack TITANZ"},
    {35, "K20 K40 K510M K610M K5200 K6000"},
    {37, "K80"},
    {50, "745 750 830 840 845M 850 920MX 930 940 945 950A 950M 960A 960M MX110 MX130 NVS810"},
    {50, "K620 K1200 K2200 M10 M500M M520 M600M M620 M1000M M1200 M2000M"},
    {52, "950 960 965M 970 980 GTXTITANX M4 M6 M40 M60 M2000 M2200 M3000 M4000 M5000 M5500 M6000"},
    {53, "TX1 TegraX1 JetsonNano"},
    {60, "P100 GP100"},
    {61, "1010 1030 1050 1060 1070 1080 MX150 MX230 MX250 MX330 MX350 TITANXp TITANXPascal"},
    {61, "P4 P6 P40 P102 P104 P106 P400 P500 P520 P600 P620 P1000 P2000 P2200 P3000 P3200"},
    {61, "P4000 P4200 P5000 P5200 P6000"},
    {62, "TX2 TegraX2"},
    {70, "V100 GV100 TITANV PG500 PG503"},
    {72, "Xavier"},
    {75, "1630 1650 1660 2060 2070 2080 MX450 MX550 TITANRTX CMP30HX CMP40HX CMP50HX"},
    {75, "T4 T10 T400 T500 T550 T600 T1000 T1200 T2000 RTX8000 GRIDRTX6000 DGXDisplay"},
    {75, "QuadroRTX3000 QuadroRTX4000 QuadroRTX5000 QuadroRTX6000"},
    {80, "A30 A100 A800 AX800 PG506 PG509 CMP170HX"},
    {86, "2050 3050 3060 3070 3080 3090 MX570 CMP70HX CMP90HX A2 A10 A16 A40"},
    {86, "A400 A500 A1000 A2000 A3000 A4000 A4500 A5000 A5500 A6000"},
    {87, "Orin"},
    {89, "3050A 4050 4060 4070 4080 4090 L2 L4 L20 L40 500Ada 1000Ada 2000Ada 2000EAda"},
    {89, "3000Ada 3500Ada 4000Ada 4000SFFAda 4500Ada 5000Ada 5880 6000Ada"},
    {90, "H20 H100 H200 H800 GH200"},
    {100, "B100 B200 GB200"},
    {103, "B300 GB300"},
    {110, "Thor"},
    {120, "5050 5060 5070 5080 5090 6000D 6000PRO 6000Blackwell"},
    {120, "PRO500 PRO1000 PRO2000 PRO3000 PRO4000 PRO4500 PRO5000 PRO6000"},
    {121, "GB10 Spark"},
    /* Boards of other makers. */
    {50, "EIZOQuadroMEDXN50"},
    {52, "EIZOQuadroMEDXN70 EIZOQuadroMEDXN90"},
    {61, "EIZOQuadroMEDXN31 EIZOQuadroMEDXN51 EIZOQuadroMEDXN71 EIZOQuadroMEDXN72"},
    {61, "EIZOQuadroMEDXN91 MatroxDSeriesD1450 MatroxDSeriesD1480"},
    {75, "EIZOQuadroMEDXN92 MatroxDSeriesD2450 MatroxDSeriesD2480"},
};

static const char usual_names[][12] = {
    "K80",     "P100",    "V100",    "T4",      "A10",     "A10G",     "A30",        "A40",
    "A100",    "L4",      "L40",     "L40S",    "H20",     "H100",     "H200",       "GH200",
    "B200",    "GB200",   "B300",    "GB300",   "GB10",    "GTX1060",  "GTX1080",    "GTX1660",
    "RTX2080", "RTX3060", "RTX3070", "RTX3080", "RTX3090", "RTX4060",  "RTX4070",    "RTX4080",
    "RTX4090", "RTX5060", "RTX5070", "RTX5080", "RTX5090", "RTXA6000", "RTX6000Ada", "RTXPRO6000",
    "Xavier",  "Orin",    "Thor",
};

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
    for (size_t index = 0; index < CP_COUNT(architectures); index++) {
        if (architectures[index] == architecture)
            return true;
    }
    return false;
}
