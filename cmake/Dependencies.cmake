# Everything that Heddle takes from the system. scripts/install-dependencies installs it.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS ${HEDDLE_FETCHED_LLVM}/lib/cmake/llvm
                                             /usr/lib/llvm-22/lib/cmake/llvm)
add_library(heddle::llvm INTERFACE IMPORTED)
target_include_directories(heddle::llvm INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(heddle::llvm INTERFACE LLVM)

find_library(HEDDLE_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)
add_library(heddle::clang INTERFACE IMPORTED)
target_link_libraries(heddle::clang INTERFACE ${HEDDLE_CLANG_LIBRARY} heddle::llvm)

find_library(HEDDLE_ZSTD_LIBRARY zstd REQUIRED)
add_library(heddle::zstd INTERFACE IMPORTED)
target_link_libraries(heddle::zstd INTERFACE ${HEDDLE_ZSTD_LIBRARY})

find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost REQUIRED CONFIG COMPONENTS context)

find_path(HEDDLE_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
add_library(heddle::xxhash INTERFACE IMPORTED)
target_include_directories(heddle::xxhash INTERFACE ${HEDDLE_XXHASH_INCLUDE_DIR})

find_program(HEDDLE_CCACHE ccache)
if(HEDDLE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${HEDDLE_CCACHE})
endif()

# A glob, so that the next build notices when scripts/install-ducc has run.
set(HEDDLE_DUCC ${PROJECT_SOURCE_DIR}/.cache/ducc CACHE PATH "Holds ducc0/fft, for cuFFT")
file(GLOB HEDDLE_HAS_DUCC CONFIGURE_DEPENDS ${HEDDLE_DUCC}/ducc0)
