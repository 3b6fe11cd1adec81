set(heddle ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/heddle)

# Each of these compares its result with plain C++.
foreach(example IN ITEMS galton mandelbrot nbody)
  add_test(NAME examples/${example} COMMAND ${heddle} run ${PROJECT_SOURCE_DIR}/examples/${example}.cu)
  set_tests_properties(examples/${example} PROPERTIES
                       ENVIRONMENT HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endforeach()

add_test(NAME examples/mpi_heat
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mpi ${heddle} ${PROJECT_SOURCE_DIR}/examples/mpi_heat.cu)
set_tests_properties(examples/mpi_heat PROPERTIES SKIP_RETURN_CODE 77)
