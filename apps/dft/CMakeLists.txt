heddle_application(dft EXCLUDE tools/poisson_study.cpp)
target_link_libraries(app-dft PRIVATE nlohmann_json::nlohmann_json)
# It has no use for MPI, which is slow to load.
target_link_options(heddle-dft PRIVATE LINKER:--as-needed)

add_executable(dft-poisson-study tools/poisson_study.cpp)
target_link_libraries(dft-poisson-study PRIVATE app-dft)
set_target_properties(dft-poisson-study PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
