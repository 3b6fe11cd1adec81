add_executable(lift-ptx lift_ptx.cpp)
set_target_properties(lift-ptx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(lift-ptx PRIVATE heddle-lift)
