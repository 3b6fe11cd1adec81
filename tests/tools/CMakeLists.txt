add_executable(compile-ptx compile_ptx.cpp)
set_target_properties(compile-ptx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(compile-ptx PRIVATE heddle-engine)
