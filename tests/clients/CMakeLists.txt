# Skipped unless scripts/install-clients has run.
add_test(NAME client-tinygrad COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:heddle>)
set_tests_properties(client-tinygrad PROPERTIES SKIP_RETURN_CODE 77)
