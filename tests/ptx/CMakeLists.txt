heddle_unit_test(ptx DEPENDS heddle-ptx)

# Built on request, with its own instrumented copy of the parser.
file(GLOB parser CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/ptx/*.cpp)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_executable(ptx-fuzzer EXCLUDE_FROM_ALL parse_fuzzer.cpp ${parser})
set_target_properties(ptx-fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(ptx-fuzzer PRIVATE ${sanitizers} -O1 -D_GLIBCXX_ASSERTIONS)
target_link_options(ptx-fuzzer PRIVATE ${sanitizers})
target_link_libraries(ptx-fuzzer PRIVATE heddle-support)
