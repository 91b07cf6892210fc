/* The table of GPUs, against NVIDIA's own names, device numbers and capabilities. */
#include "base/text.h"
#include "catalog/gpus.h"
#include "catalog/hardware.h"
#include "testing.h"

static const struct {
    const char *name;
    unsigned device;
    int architecture;
} reported[] = {
    {"GeForce GTX 680", 0x1180, 30},
    {"Quadro K2000", 0x0FFE, 30},
    {"GeForce GTX 780M", 0x119F, 30},
    {"GeForce GTX 780 Ti", 0x100A, 35},
    {"GeForce GT 710", 0x128B, 35},
    {"GeForce GTX TITAN", 0x1005, 35},
    {"Tesla K40m", 0x1023, 35},
    {"Tesla K80", 0x102D, 37},
    {"NVIDIA GeForce 940MX", 0x134D, 50},
    {"NVIDIA GeForce MX130", 0x174D, 50},
    {"NVIDIA GeForce GTX 960M", 0x139B, 50},
    {"Quadro K2200", 0x13BA, 50},
    {"Quadro M2000M", 0x13B0, 50},
    {"Tesla M10", 0x13BD, 50},
    {"Quadro M2000", 0x1430, 52},
    {"NVIDIA GeForce GTX 960", 0x1401, 52},
    {"NVIDIA GeForce GTX TITAN X", 0x17C2, 52},
    {"Tesla P100-PCIE-16GB", 0x15F8, 60},
    {"Quadro P1000", 0x1CB1, 61},
    {"NVIDIA TITAN X (Pascal)", 0x1B00, 61},
    {"Tesla V100S-PCIE-32GB", 0x1DF6, 70},
    {"NVIDIA T400 4GB", 0x1FF2, 75},
    {"Quadro RTX 6000", 0x1E30, 75},
    {"GRID T4-16Q", 0x1EB8, 75},
    {"NVIDIA A100-PG509-200", 0x20B0, 80},
    {"NVIDIA A30", 0x20B7, 80},
    {"NVIDIA RTX A1000 Laptop GPU", 0x25B9, 86},
    {"NVIDIA GeForce RTX 2050", 0x25A7, 86},
    {"NVIDIA GeForce RTX 3050 6GB Laptop GPU", 0x25AC, 86},
    {"NVIDIA GeForce RTX 3050 A Laptop GPU", 0x28A3, 89},
    {"NVIDIA RTX 4000 SFF Ada Generation", 0x27B0, 89},
    {"NVIDIA GH200 480GB", 0x2342, 90},
    {"NVIDIA GB200", 0x2941, 100},
    {"NVIDIA B300 SXM6 AC", 0x3182, 103},
    {"NVIDIA Thor", 0x2B00, 110},
    {"NVIDIA RTX PRO 6000 Blackwell Server Edition", 0x2BB5, 120},
    {"NVIDIA GB10", 0x2E12, 121},
    {"NVIDIA Graphics Device", 0x22A3, 0},
};

TEST(a_name_and_a_device_number_give_the_exact_capability) {
    for (size_t index = 0; index < CP_COUNT(reported); index++) {
        int expected = reported[index].architecture;
        if (cp_gpu_of_model(reported[index].name) != expected ||
            cp_gpu_of_typed_model(reported[index].name) != expected ||
            cp_gpu_of_pci_device(reported[index].device) != expected)
            fail_msg("%s", reported[index].name);
    }
}

static const struct {
    const char *name;
    int architecture;
} typed[] = {
    {"H100", 90},
    {"h100-sxm", 90},
    {"h100sxm5", 90},
    {" nvidia_tesla_t4 ", 75},
    {"A10G", 86},
    {"a100 80gb", 80},
    {"RTX 4090", 89},
    {"rtx5090", 120},
    {"4090", 89},
    {"GTX1080", 61},
    {"1080ti", 61},
    {"a6000", 86},
    {"rtx-6000-ada", 89},
    {"Orin", 87},
    {"Jetson Orin Nano", 87},
    {"jetson nano", 53},
    {"DGX Spark", 121},
    {"RTX 6000", 0},
    {"Titan X", 0},
    {"GTX 860M", 0},
    {"nano", 0},
    {"A100 or H100", 0},
    {"H101", 0},
    {"H1000", 0},
    {"4 090", 0},
    {"RTX", 0},
    {"Apple M4", 0},
    {"", 0},
};

TEST(a_typed_name_is_known_only_if_it_has_one_meaning) {
    for (size_t index = 0; index < CP_COUNT(typed); index++) {
        if (cp_gpu_of_typed_model(typed[index].name) != typed[index].architecture)
            fail_msg("%s", typed[index].name);
    }
}

TEST(every_suggested_name_is_known) {
    size_t count = 0;
    for (const char *name; (name = cp_gpu_model_at(count)) != NULL; count++) {
        if (!cp_is_gpu_architecture(cp_gpu_of_typed_model(name)))
            fail_msg("%s", name);
    }
    assert_true(count > 20);
    assert_false(cp_is_gpu_architecture(91));
}

TEST(old_generations_have_a_last_driver) {
    assert_int_equal(cp_branches_for_gpu(37).last, 470);
    assert_int_equal(cp_branches_for_gpu(50).last, 580);
    assert_int_equal(cp_branches_for_gpu(70).last, 580);
    assert_int_equal(cp_branches_for_gpu(75).last, 0);
    assert_int_equal(cp_branches_for_gpu(0).last, 0);
}

TEST(only_consumer_gpus_refuse_a_compat_driver) {
    const char *refusers[] = {"NVIDIA GeForce MX450", "TITAN V", "NVS 810", "rtx4090", "1660"};
    const char *others[] = {
        "Tesla T4",        "NVIDIA RTX 5880 Ada Generation", "RTX A4500",
        "Quadro RTX 8000", "NVIDIA A100-PG509-200",          "NVIDIA H100 80GB HBM3",
        "GRID GTX P40-6"};
    for (size_t index = 0; index < CP_COUNT(refusers); index++)
        assert_true(cp_refuses_compat_driver(refusers[index]));
    for (size_t index = 0; index < CP_COUNT(others); index++)
        assert_false(cp_refuses_compat_driver(others[index]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_name_and_a_device_number_give_the_exact_capability),
        CASE(a_typed_name_is_known_only_if_it_has_one_meaning),
        CASE(every_suggested_name_is_known),
        CASE(old_generations_have_a_last_driver),
        CASE(only_consumer_gpus_refuse_a_compat_driver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
