# Settings that all of Heddle's own targets share.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Heddle's libraries live in users' processes, so they export only what they mean to.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
add_link_options(-fuse-ld=lld)

# heddle_library(NAME [DEPENDS ...]): the static library heddle-NAME, from the folder's sources.
function(heddle_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" DEPENDS)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(heddle-${name} STATIC ${sources})
  target_include_directories(heddle-${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(heddle-${name} PUBLIC ${arg_DEPENDS})
endfunction()

# Adds each subfolder that has a CMakeLists.txt.
function(heddle_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
