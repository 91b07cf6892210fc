# Wine runs Windows' x86-64 programs only on that processor.
ifeq ($(shell uname -m),x86_64)
TEST_TARGETS += test-windows
endif

WINDOWS := $(BUILD)/windows
# Unoptimised, to build quickly, and without the extensions that MSVC lacks.
WINDOWS_FLAGS ?= -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-Wpedantic

.PHONY: windows lint-windows test-windows

windows: setup-build setup-windows ## Cross-build for 64-bit Windows, in build/windows/bin
	$(call cmake_configure,$(WINDOWS)) -DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/cmake/mingw-w64.cmake \
		-DCUPATH_EXAMPLES=ON $(WINDOWS_FLAGS)
	cmake --build $(WINDOWS) --parallel $(JOBS)

lint-windows: setup-lint windows ## Lint the sources that only Windows compiles
	$(BIN)/python scripts/tidy.py --jobs $(JOBS) --only /windows/ $(WINDOWS)

# One process: the tests share one Wine prefix, with its System32 and its registry.
test-windows: setup-test micromamba lint-windows ## Test the Windows build under Wine, on the Windows wheels
	$(BIN)/python -m pytest tests/windows $(PYTEST_FLAGS)
