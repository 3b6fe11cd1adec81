find_package(Python3 3.11 REQUIRED)

foreach(suite IN ITEMS bad_input kernels)
  add_test(NAME pitfalls-${suite} COMMAND Python3::Interpreter -B -m unittest ${suite}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(pitfalls-${suite} PROPERTIES ENVIRONMENT HEDDLE=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/heddle)
endforeach()
