# The main scenarios of each command, on small built files. Naming files keeps the list from growing.
QUICK_TESTS := tests/test_cli.py tests/frameworks/test_verdicts.py tests/lock/test_locks.py \
	$(patsubst %,tests/choice/test_%.py,sources major rejections load) \
	$(patsubst %,tests/check/test_%.py,findings gpu_code) \
	$(patsubst %,tests/doctor/test_doctor_%.py,files fit platforms output) \
	tests/view/test_contents.py tests/view/test_env.py

.PHONY: quick

quick: test-c module ## Run the main tests that need no download, in under a minute once built
	$(BIN)/python -m pytest --numprocesses $(JOBS) --quiet -m "not real and not hypothesis" \
		$(QUICK_TESTS) $(PYTEST_FLAGS)
