heddle_unit_test(bench)
target_include_directories(bench-test PRIVATE ${PROJECT_SOURCE_DIR}/bench)
# As the OpenMP versions are built, which is when a NaN is hardest to see.
target_compile_options(bench-test PRIVATE -ffast-math)
