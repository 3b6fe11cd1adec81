# Clang 22 builds Heddle, unless CMAKE_CXX_COMPILER names another compiler.

set(HEDDLE_FETCHED_LLVM ${CMAKE_CURRENT_SOURCE_DIR}/.cache/llvm) # See scripts/install-llvm.
if(NOT CMAKE_CXX_COMPILER)
  find_program(CMAKE_C_COMPILER clang-22 HINTS ${HEDDLE_FETCHED_LLVM}/bin)
  find_program(CMAKE_CXX_COMPILER clang++-22 HINTS ${HEDDLE_FETCHED_LLVM}/bin)
  if(NOT CMAKE_CXX_COMPILER)
    message(FATAL_ERROR "Clang 22 is missing. In Heddle's source, run scripts/install-dependencies.")
  endif()
endif()
