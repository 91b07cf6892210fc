TEST_TARGETS += test-packages

.PHONY: static dist test-packages

static: setup-build ## Build the static program, as build/static/bin/cupath-static
	$(call cmake_configure,$(BUILD)/static)
	cmake --build $(BUILD)/static --parallel $(JOBS) --target cupath-static

dist: setup-build setup-packages micromamba ## Build the sdist and a wheel for glibc 2.17, in dist/
	PATH="$(BIN):$$PATH" scripts/build-dist dist

# Each file's tests share one installation, so they stay on one worker. They build in new
# directories, where ccache could only miss.
test-packages: setup-packages micromamba build module ## Install each kind of package outside the checkout, and use it
	cmake --build $(BUILD) --target cupath-static
	CCACHE_DISABLE=1 $(BIN)/python -m pytest --numprocesses $(JOBS) --dist=loadfile \
		tests/packages $(PYTEST_FLAGS)
