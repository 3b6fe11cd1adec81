find_package(Python3 3.11 REQUIRED)

foreach(part IN ITEMS physics command)
  add_test(NAME dft/${part} COMMAND Python3::Interpreter -B -m unittest ${part}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST dft/${part} PROPERTY ENVIRONMENT
               PYTHONPATH=${PROJECT_SOURCE_DIR}/bench/dft
               HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache
               HEDDLE=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/heddle
               HEDDLE_DFT=$<TARGET_FILE:heddle-dft>
               POISSON_STUDY=$<TARGET_FILE:dft-poisson-study>)
endforeach()
