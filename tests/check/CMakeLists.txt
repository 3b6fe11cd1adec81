# Each .cu file is a program of cases, which check_test.py runs under `heddle check`.

find_package(Python3 3.11 REQUIRED)
set(flags_of_asynchronous -arch=sm_80)
set(flags_of_features -std=c++20 -lcuda)
set(flags_of_libraries -lcublas -lcufft -lcurand)
set(needs_of_libraries heddle-cublas heddle-cufft heddle-curand)
file(GLOB sources CONFIGURE_DEPENDS *.cu)
if(NOT EXISTS ${PROJECT_BINARY_DIR}/toolkit/include/cccl)
  list(FILTER sources EXCLUDE REGEX asynchronous)
endif()
if(NOT TARGET heddle-cufft)
  list(FILTER sources EXCLUDE REGEX libraries)
endif()
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_custom_command(
    OUTPUT ${name}
    COMMAND heddle-nvcc ${flags_of_${name}} ${source} -o ${name}
    DEPENDS ${source} cases.h heddle-nvcc heddle-runtime ${needs_of_${name}}
    VERBATIM)
  add_custom_target(check-cases-${name} ALL DEPENDS ${name})
  add_dependencies(check-cases-${name} heddle)
endforeach()

foreach(suite IN ITEMS Cases Command)
  string(TOLOWER check-${suite} name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest check_test.${suite}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "HEDDLE_BUILD=${PROJECT_BINARY_DIR};HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endforeach()
