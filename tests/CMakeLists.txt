find_package(GTest REQUIRED)

# heddle_unit_test(NAME [DEPENDS ...]): one GoogleTest program from the folder's *_test.cpp files.
function(heddle_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" DEPENDS)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}-test ${sources})
  set_target_properties(${name}-test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(${name}-test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}-test PRIVATE GTest::gmock GTest::gtest_main ${arg_DEPENDS})
  add_test(NAME ${name} COMMAND ${name}-test)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endfunction()

heddle_add_subdirectories()
