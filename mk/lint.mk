C_FILES = $(shell find $(wildcard include src archive auditor records cli python examples tests bench fuzz) -name '*.[ch]')

# Every source in these builds is checked with the flags that it is compiled with, so a source for
# another platform is left to that platform's target.
TIDY_BUILDS += $(BUILD) $(BUILD)/wheel

# Clang's own budget takes three times as long. The weekly workflow empties this to use it.
TIDY_FLAGS ?= --nodes 40000

.PHONY: lint format

lint: setup-lint configure module ## Check formatting, lint and types
	@echo clang-format
	@clang-format --dry-run --Werror $(C_FILES)
	$(BIN)/ruff format --check --quiet
	$(BIN)/ruff check --quiet
	$(BIN)/mypy
	$(BIN)/python scripts/tidy.py --jobs $(JOBS) $(TIDY_FLAGS) $(TIDY_BUILDS)

format: setup-lint ## Format the C and the Python
	@clang-format -i $(C_FILES)
	$(BIN)/ruff check --quiet --select I --fix
	$(BIN)/ruff format --quiet
