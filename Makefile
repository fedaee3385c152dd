# CMake and Ninja do the building. docs/testing.md describes the targets.
JDK ?= $(patsubst %/include/jni.h,%,$(firstword $(wildcard /usr/lib/jvm/java-17-*/include/jni.h $(JAVA_HOME)/include/jni.h)))
JOBS ?= $(shell nproc)
VARIANT ?= checked
PREFIX ?= /usr/local
VERSION ?= 25
ONE_IN ?= 1
FILES ?= $(shell find src tests bench -name '*.[ch]')
SHELL_SCRIPTS = $(shell grep -rlE '^\#!.*(/sh|bash)$$' .ci bench scripts tests)
PYTHON_SCRIPTS = bench/run bench/collectors-page scripts/check-structure tests/run tests/conformance/run $(shell find bench tests -name '*.py')
MAKEFLAGS += --no-print-directory

.PHONY: release checked sanitized run test test-jdk sweep-jdk test-aarch64 unit bench programs ecosystem cluster guava docs format tidy lint clean
.PHONY: install deb tarball test-install
.PHONY: concurrent-tests concurrent-workloads concurrent-soak collectors-page
.PRECIOUS: build/%/build.ninja
.NOTPARALLEL:

release checked sanitized: %: build/%/build.ninja
	@ninja -j $(JOBS) -k 0 -C build/$@

build/%/build.ninja:
	@cmake -S . -B build/$* -G Ninja --log-level=WARNING -DTAMP_VARIANT=$* -DTAMP_JDK='$(JDK)' \
	    -DTAMP_PREFIX='$(CURDIR)/build$(if $(filter release,$*),,/$*)'

# These go on in a second make, which sees a JDK that has only just been installed.
run:
	@scripts/install-packages build
	@$(MAKE) release build/examples/Tour.class
	build/bin/tamp java -Xmx256m -Xlog:gc -cp build/examples Tour

build/examples/%.class: examples/%.java
	build/bin/tamp javac -d $(@D) $<

test:
	@scripts/install-packages build test
	@$(MAKE) $(VARIANT)
	@tests/run --variant $(VARIANT) --jobs $(JOBS) $(NAME)

test-jdk:
	@scripts/install-packages build test
	@$(MAKE) $(VARIANT)
	@jdk=$$(scripts/find-jdk $(VERSION) $(OTHER_JDK)) && tests/run --variant $(VARIANT) --jobs $(JOBS) --jdk "$$jdk" $(ARGS) $(NAME)

sweep-jdk:
	@scripts/install-packages build test workloads jars
	@$(MAKE) $(VARIANT)
	@jdk=$$(scripts/find-jdk $(VERSION) $(OTHER_JDK)) && JOBS=$(JOBS) scripts/sweep-jdk $(VARIANT) "$$jdk" $(ARGS)

test-aarch64:
	@scripts/install-packages build test workloads aarch64
	@JOBS=$(JOBS) scripts/test-aarch64 '$(JDK)' $(NAME)

bench:
	@scripts/install-packages build workloads
	@$(MAKE) release
	@bench/run $(ARGS)

programs ecosystem cluster:
	@scripts/install-packages build $@
	@$(if $(filter cluster,$@),scripts/find-spark >/dev/null)
	@$(MAKE) release
	@bench/run $@ $(ARGS)

guava:
	@scripts/install-packages build guava
	@$(MAKE) release
	@tests/guava/run build/bin/tamp $(ONE_IN) $(ARGS)

# The checks that tests/conformance/run lists.
check-%:
	@scripts/install-packages build test $(if $(filter survey real fuzz-class,$*),jars) \
	    $(if $(filter programs,$*),ecj) $(filter fuzz javac soak,$(subst -, ,$*))
	@$(MAKE) $(VARIANT)
	@tests/conformance/run $* --variant $(VARIANT) $(ARGS)

concurrent-tests concurrent-workloads concurrent-soak:
	@scripts/install-packages build test $(filter workloads,$(subst -, ,$@))
	@$(MAKE) release
	@tests/concurrent/run build/bin/tamp $(@:concurrent-%=%) $(ARGS)

collectors-page:
	@scripts/install-packages build plots
	@$(MAKE) release
	@bench/run latency throughput $(ARGS)
	@bench/collectors-page

unit: build/$(VARIANT)/build.ninja
	@scripts/unit build/$(VARIANT) '$(NAME)'

install: release
	@scripts/package install build '$(DESTDIR)$(PREFIX:~%=$(HOME)%)'

deb tarball: release
	@scripts/package $@ build build

test-install:
	@scripts/install-packages build installing
	@tests/installing/run

docs: checked
	@sed -i '/^<!-- make docs/q' docs/options.md
	@build/checked/bin/tamp java -XX:+PrintFlagsHelp -version 2>/dev/null >>docs/options.md

format:
	@clang-format -i $(FILES)
	@black --quiet $(PYTHON_SCRIPTS)

# The Java tests call JNI functions that only later JDKs declare.
tidy:
	@JOBS=$(JOBS) scripts/tidy '$(JDK)' $(filter-out tests/java/%,$(FILES))
ifneq ($(filter tests/java/%,$(FILES)),)
	@jdk=$$(scripts/find-jdk $(VERSION) $(OTHER_JDK)) && JOBS=$(JOBS) scripts/tidy "$$jdk" $(filter tests/java/%,$(FILES))
endif

lint:
	@clang-format --dry-run --Werror $(FILES)
	@scripts/check-structure
	@shellcheck $(SHELL_SCRIPTS)
	@black --quiet --check --diff $(PYTHON_SCRIPTS)
	@export MYPYPATH=bench:tests:tests/command; mypy --no-error-summary $(filter tests/command/%,$(PYTHON_SCRIPTS)) && \
	    for script in $(filter-out %.py,$(PYTHON_SCRIPTS)); do mypy --no-error-summary $$script || exit 1; done

clean:
	rm -rf build
