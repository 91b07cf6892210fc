# The scenarios on small built files, less the generated ones, which take most of the time.
QUICK_TESTS := -m "not real and not hypothesis" tests/choice tests/check tests/doctor \
	tests/lock/test_locks.py tests/test_cli.py

.PHONY: quick

quick: test-c module ## Run the main tests that need no download, in under a minute once built
	$(BIN)/python -m pytest --numprocesses $(JOBS) --quiet $(QUICK_TESTS) $(PYTEST_FLAGS)
