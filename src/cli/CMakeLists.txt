file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(heddle ${sources})
target_link_libraries(heddle PRIVATE heddle-check-report heddle-host heddle-observe
                                     heddle-profile-report heddle-toolchain)
add_dependencies(heddle heddle-check heddle-nvcc heddle-profile-observer)

file(GLOB_RECURSE data CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} share/*)
foreach(file IN LISTS data)
  configure_file(${file} ${PROJECT_BINARY_DIR}/${file} COPYONLY)
endforeach()
