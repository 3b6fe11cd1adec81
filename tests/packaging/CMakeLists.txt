find_package(Python3 3.11 REQUIRED)
add_test(NAME install COMMAND Python3::Interpreter -B -m unittest install_test
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(install PROPERTIES ENVIRONMENT
  "HEDDLE=$<TARGET_FILE:heddle>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cc")
