TEST_TARGETS += test-instrumented

INSTRUMENTED := $(abspath $(BUILD))/instrumented
TIDY_BUILDS += $(INSTRUMENTED)
FUZZ_RUNS ?= 10000000
LEAST_COVERAGE := 90

# What drives the command and needs no download, less the slowest and those that count system calls.
INSTRUMENTED_TESTS := -m "not real" tests/robust/instrumented tests/robust/test_limits.py \
	tests/archives tests/choice tests/check tests/doctor tests/lock tests/view tests/bundle tests/test_cli.py \
	tests/frameworks/test_verdicts.py tests/frameworks/test_unlisted.py tests/lists tests/fleet \
	tests/ready tests/installs tests/projects/test_project_environments.py \
	$(addprefix --deselect tests/,choice/test_properties.py \
	check/test_against_the_loader.py::test_generated_layouts \
	robust/test_limits.py::test_copies_of_one_component \
	view/test_cache.py::test_run_makes_few_file_calls view/test_no_harm.py::test_on_generated \
	view/test_replacing.py::test_an_end_at_any_call \
	doctor/test_doctor_output.py::test_every_code_is_unique \
	bundle/test_components.py::test_linking_libcupath \
	archives/test_bad_images.py::test_a_full_scratch_disk \
	fleet/test_nodes.py::test_files_are_read_once \
	doctor/test_doctor_probe.py::test_all_that_a_child_started \
	frameworks/test_verdicts.py::test_each_installer \
	installs/test_crowds.py::test_three_thousand \
	choice/test_one_loader.py::test_whatever_find_returns \
	choice/test_effort.py choice/test_repeated_work.py)

# Reports go to files, so that one counts even where a test expects its command to fail.
REPORTS := $(INSTRUMENTED)/reports

.PHONY: configure-instrumented test-instrumented fuzz

lint: configure-instrumented

configure-instrumented: setup-build setup-test setup-robust
	@$(call cmake_configure,$(INSTRUMENTED)) -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None \
		-DCUPATH_INSTRUMENT=ON -DBUILD_TESTING=ON -DCUPATH_EXAMPLES=OFF -DCUPATH_INSTALL=OFF

test-instrumented: export LLVM_PROFILE_FILE := $(INSTRUMENTED)/profiles/%4m.profraw
test-instrumented: export ASAN_OPTIONS := log_path=$(REPORTS)/report
test-instrumented: export UBSAN_OPTIONS := log_path=$(REPORTS)/report:print_stacktrace=1
test-instrumented: configure-instrumented module ## Test under sanitizers, fail calls in turn, fuzz briefly, count lines
	cmake --build $(INSTRUMENTED) --parallel $(JOBS)
	@rm -rf $(INSTRUMENTED)/profiles $(REPORTS) && mkdir $(REPORTS)
	ctest --test-dir $(INSTRUMENTED) --output-on-failure --no-tests=error --parallel $(JOBS) && \
	CUPATH_TEST_BUILD=$(INSTRUMENTED) CUPATH_TEST_MODULE=$(abspath $(BUILD))/python \
		$(BIN)/python -m pytest --numprocesses $(JOBS) $(INSTRUMENTED_TESTS) $(PYTEST_FLAGS); \
	status=$$?; ! grep -r '' $(REPORTS) --no-filename && exit $$status
	$(BIN)/python scripts/line_coverage.py $(INSTRUMENTED) --least $(LEAST_COVERAGE)

fuzz: configure-instrumented ## Fuzz each reader with FUZZ_RUNS inputs; PYTEST_FLAGS selects, as in "-k elf"
	cmake --build $(INSTRUMENTED) --parallel $(JOBS) --target fuzzers
	CUPATH_TEST_BUILD=$(INSTRUMENTED) CUPATH_TEST_FUZZ_RUNS=$(FUZZ_RUNS) \
		$(BIN)/python -m pytest --capture=no tests/robust/instrumented/test_fuzz.py $(PYTEST_FLAGS)
