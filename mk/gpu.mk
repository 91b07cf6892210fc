.PHONY: test-gpu

# It has no set-up, so that it runs on a node with no network.
test-gpu: ## Run small programs on this machine's GPU, and compare with `cupath check`
	@$(PYTHON) tests/gpu/compare.py
	@$(call cmake_configure,$(BUILD)/gpu) $(CMAKE_FLAGS)
	cmake --build $(BUILD)/gpu --parallel $(JOBS) --target cupath_cli
	$(PYTHON) tests/gpu/compare.py $(BUILD)/gpu/bin/cupath
