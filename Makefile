# A thin layer over the CMake presets.

JOBS ?= $(shell nproc)

.PHONY: all setup test clean

all: build/build.ninja
	cmake --build --preset default --parallel $(JOBS)

build/build.ninja:
	cmake --preset default

setup:
	scripts/install-dependencies

test: setup
	$(MAKE) all
	ctest --preset default --parallel $(JOBS)

clean:
	rm -rf build
