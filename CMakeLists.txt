cmake_minimum_required(VERSION 3.25)

# pip has no step for set-up, so its build fetches these two. Heddle works without them.
if(SKBUILD)
  execute_process(COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/install-cccl)
  execute_process(COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/install-ducc)
endif()

include(cmake/Compiler.cmake)

# To identify Clang, CMake runs it with -v, which would read NVIDIA's toolkit to tell its version.
if(CMAKE_CXX_COMPILER MATCHES clang)
  string(APPEND CMAKE_C_FLAGS " --cuda-path=/nonexistent")
  string(APPEND CMAKE_CXX_FLAGS " --cuda-path=/nonexistent")
endif()
project(Heddle VERSION 0.1.0 LANGUAGES C CXX)
unset(CMAKE_C_FLAGS)
unset(CMAKE_CXX_FLAGS)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(src)
add_subdirectory(toolkit)
add_subdirectory(apps)
add_subdirectory(packaging)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
