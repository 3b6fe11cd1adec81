include(${PROJECT_SOURCE_DIR}/cmake/ApiLists.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(heddle-driver SHARED ${sources})
target_link_libraries(heddle-driver PRIVATE heddle-api heddle-engine heddle-support)
# -Bsymbolic: its calls of its own API must not reach NVIDIA's driver in the same process.
target_link_options(heddle-driver PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic LINKER:--no-undefined)

# `heddle run` puts this folder on the library path when the device is the CPU. Its libcuda.so.1 is
# an empty library that needs the driver: a wheel would turn a link into a second driver.
file(CONFIGURE OUTPUT empty.c CONTENT "")
add_library(heddle-driver-alias SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
target_link_libraries(heddle-driver-alias PRIVATE heddle-driver)
target_link_options(heddle-driver-alias PRIVATE LINKER:--no-as-needed)
set_target_properties(heddle-driver-alias PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cpu)
