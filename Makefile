# A thin layer over the CMake presets.

JOBS ?= $(shell nproc)
PREFIX ?= /usr/local

.PHONY: all setup demo test install deb wheel product bench sanitize lint format clean

all: build/build.ninja
	cmake --build --preset default --parallel $(JOBS)

build/build.ninja:
	cmake --preset default

setup:
	@scripts/install-dependencies
	@scripts/install-cccl || echo "Going on without Thrust, CUB and libcu++." >&2
	@scripts/install-ducc || echo "Going on without cuFFT." >&2

# Builds without the tests, which take as long to compile as Heddle does.
demo: setup
	@$(MAKE) --no-print-directory build/build.ninja
	cmake --build --preset default --parallel $(JOBS) --target src/all toolkit/all heddle-mri
	@examples/demo

test: setup
	@$(MAKE) --no-print-directory all
	ctest --preset default --parallel $(JOBS)

# All that is installed; see docs/install.md.
product: setup
	@$(MAKE) --no-print-directory build/build.ninja
	cmake --build --preset default --parallel $(JOBS) --target src/all toolkit/all apps/all

install: product
	cmake --install build --strip --prefix "$(PREFIX)"

deb: product
	@scripts/install-dependencies --packaging
	cpack --config build/CPackConfig.cmake -B dist

wheel: setup
	@scripts/install-dependencies --packaging
	python3 -m pip wheel --no-deps --wheel-dir dist .

# make bench [ONLY="mri sad"] [OPENCL="PREFIX..."]: see docs/performance.md.
bench: setup
	@$(MAKE) --no-print-directory build/build.ninja
	cmake --build --preset default --parallel $(JOBS) --target src/all toolkit/all
	@bench/run $(addprefix --opencl=,$(OPENCL)) $(ONLY)

# The runtime and the driver under AddressSanitizer and ThreadSanitizer.
sanitize: setup
	@$(MAKE) --no-print-directory build/build.ninja
	cmake --build --preset default --parallel $(JOBS) --target sanitize

lint:
	@scripts/install-dependencies --lint
	@$(MAKE) --no-print-directory all
	scripts/lint --jobs $(JOBS)

format:
	scripts/lint --fix-format

clean:
	rm -rf build build-wheel dist
