heddle_unit_test(cc DEPENDS heddle-cc)

find_package(Python3 3.11 REQUIRED)
foreach(suite IN ITEMS compile install link run)
  add_test(NAME cli-${suite} COMMAND Python3::Interpreter -B -m unittest ${suite}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli-${suite} PROPERTIES ENVIRONMENT HEDDLE=$<TARGET_FILE:heddle>)
endforeach()
