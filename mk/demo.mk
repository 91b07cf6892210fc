DEMO := $(abspath $(BUILD))/demo

.PHONY: demo

demo: setup-build setup-demo module ## Install a small CUDA locally, and ask whether it runs on other GPUs
	@echo "Building in $(DEMO)"
	@$(call cmake_configure,$(DEMO)) -DCMAKE_BUILD_TYPE=None -DCUPATH_EXAMPLES=ON >/dev/null
	@cmake --build $(DEMO) --parallel $(JOBS) --target cupath_cli compile_kernel
	@echo "Installing NVIDIA's wheels and Numba in $(DEMO)/venv"
	@$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python $(DEMO)/venv
	@$(BIN)/uv pip install --quiet --python $(DEMO)/venv --requirement examples/demo-requirements.txt
	@cd $(DEMO) && VIRTUAL_ENV=$(DEMO)/venv PATH="$(DEMO)/bin:$(DEMO)/venv/bin:$$PATH" \
		PYTHONPATH=$(abspath $(BUILD))/python XDG_CACHE_HOME=$(DEMO)/cache \
		CUPATH_SOURCES=wheel $(CURDIR)/scripts/demo $(CURDIR)
