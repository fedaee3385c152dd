# CMake and Ninja do the building. docs/testing.md describes the targets.
JDK ?= $(firstword $(wildcard /usr/lib/jvm/java-17-openjdk-*) $(JAVA_HOME))
JOBS ?= $(shell nproc)
VARIANT ?= checked
FILES ?= $(shell find src tests -name '*.[ch]')
NINJA = ninja -j $(JOBS) -k 0 -C
export TAMP_ALLOW_UNDEFINED = $(ALLOW_UNDEFINED)

.PHONY: release checked sanitized unit format tidy clean
.PRECIOUS: build/%/build.ninja
.NOTPARALLEL:

release checked sanitized: %: build/%/build.ninja
	@$(NINJA) build/$@

build/%/build.ninja:
	@cmake -S . -B build/$* -G Ninja --log-level=WARNING -DTAMP_VARIANT=$* -DTAMP_JDK='$(JDK)' \
	    -DCMAKE_C_LINKER_LAUNCHER='$(CURDIR)/scripts/link' \
	    -DTAMP_PREFIX='$(CURDIR)/build$(if $(filter release,$*),,/$*)'

unit: build/$(VARIANT)/build.ninja
	@scripts/unit build/$(VARIANT) '$(NAME)'

format:
	@clang-format -i $(FILES)

clean:
	rm -rf build
