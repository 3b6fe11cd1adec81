add_executable(bench-mri-on-device EXCLUDE_FROM_ALL on_device.cpp)
target_link_libraries(bench-mri-on-device PRIVATE app-mri)
set_target_properties(bench-mri-on-device PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
