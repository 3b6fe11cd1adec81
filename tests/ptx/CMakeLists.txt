heddle_unit_test(ptx DEPENDS heddle-ptx)

# Built on request, with its own instrumented copy of the parser.
file(GLOB parser CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/ptx/*.cpp)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_library(ptx-instrumented OBJECT EXCLUDE_FROM_ALL ${parser})
set_target_properties(ptx-instrumented PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(ptx-instrumented PUBLIC ${sanitizers} -O1 -D_GLIBCXX_ASSERTIONS)
target_link_libraries(ptx-instrumented PUBLIC heddle-support)

add_executable(ptx-fuzzer EXCLUDE_FROM_ALL parse_fuzzer.cpp)
set_target_properties(ptx-fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_options(ptx-fuzzer PRIVATE ${sanitizers})
target_link_libraries(ptx-fuzzer PRIVATE ptx-instrumented)
