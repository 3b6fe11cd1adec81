set(environment HEDDLE_MD=$<TARGET_FILE:heddle-md> HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache
                PYTHONDONTWRITEBYTECODE=1)
get_target_property(definitions app-common INTERFACE_COMPILE_DEFINITIONS)
if(APP_HAS_MPI IN_LIST definitions)
  list(APPEND environment HEDDLE_MD_HAS_MPI=1)
endif()

foreach(part IN ITEMS dynamics input lammps)
  add_test(NAME md/${part} COMMAND python3 -m unittest test_${part}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(md/${part} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
