heddle_unit_test(engine DEPENDS heddle-engine)

# Settings are read once, so each other configuration is a run of its own.
function(add_engine_run name filter)
  add_test(NAME engine/${name} COMMAND engine-test --gtest_filter=${filter})
  set_tests_properties(engine/${name} PROPERTIES
    ENVIRONMENT "HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache;${ARGN}")
endfunction()

add_engine_run(single-thread "Kernel*" HEDDLE_PATH=single-thread)
add_engine_run(one-worker "Kernel*:Queue*" HEDDLE_THREADS=1)
add_engine_run(narrowest-unit "Kernel*" HEDDLE_SIMD=sse4 HEDDLE_VERIFY=1)
