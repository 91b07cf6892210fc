# On an Arm machine the other targets have already run natively.
ifneq ($(shell uname -m),aarch64)
TEST_TARGETS += test-arm
endif

.PHONY: test-arm

test-arm: setup-arm micromamba build ## Cross-build for 64-bit Arm, and test under qemu on the aarch64 wheels
	$(call cmake_configure,$(BUILD)/arm) -DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/cmake/aarch64-linux-gnu.cmake
	cmake --build $(BUILD)/arm --parallel $(JOBS) --target cupath_cli
	$(BIN)/python -m pytest --numprocesses $(JOBS) tests/arm $(PYTEST_FLAGS)
