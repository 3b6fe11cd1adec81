# The applications are plain CUDA programs, which use nothing of Heddle's but its public headers.

find_package(PNG REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)

# heddle_app_library(NAME [EXCLUDE FILE...] [CUDA_FLAGS FLAG...] [DEPENDS TARGET...]): the static
# library app-NAME, from the .cpp and .cu files in and below the folder, except main.cpp.
function(heddle_app_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXCLUDE;CUDA_FLAGS;DEPENDS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
  list(REMOVE_ITEM sources main.cpp ${arg_EXCLUDE})
  add_library(app-${name} STATIC)
  foreach(source IN LISTS sources)
    if(source MATCHES "\\.cu$")
      string(REPLACE "/" "-" object ${source}.o)
      set(object ${CMAKE_CURRENT_BINARY_DIR}/${object})
      add_custom_command(
        OUTPUT ${object}
        COMMAND heddle-nvcc -std=c++20 -O2 -Xcompiler -fPIC ${arg_CUDA_FLAGS}
                -I ${PROJECT_SOURCE_DIR}/apps -c ${CMAKE_CURRENT_SOURCE_DIR}/${source}
                -o ${object} -MD -MF ${object}.d
        DEPENDS ${source} heddle-nvcc
        DEPFILE ${object}.d
        VERBATIM)
      set(source ${object})
    endif()
    target_sources(app-${name} PRIVATE ${source})
  endforeach()
  set_target_properties(app-${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(app-${name} PUBLIC ${PROJECT_SOURCE_DIR}/apps)
  target_include_directories(app-${name} SYSTEM PUBLIC ${PROJECT_SOURCE_DIR}/toolkit/include)
  target_link_libraries(app-${name} PUBLIC ${arg_DEPENDS})
  add_dependencies(app-${name} heddle)
endfunction()

# heddle_application(NAME ...): that library, and the command heddle-NAME from main.cpp.
function(heddle_application name)
  heddle_app_library(${name} ${ARGN} DEPENDS app-common)
  add_executable(heddle-${name} main.cpp)
  target_link_libraries(heddle-${name} PRIVATE app-${name} CLI11::CLI11)
  target_compile_definitions(heddle-${name} PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")
  set_target_properties(heddle-${name} PROPERTIES BUILD_RPATH $ORIGIN/../lib)
endfunction()

heddle_add_subdirectories()
