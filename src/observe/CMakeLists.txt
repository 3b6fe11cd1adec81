heddle_library(observe DEPENDS heddle-container heddle-ptx heddle-toolchain heddle::xxhash)
add_subdirectory(rebuild)
