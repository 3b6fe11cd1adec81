cmake_minimum_required(VERSION 3.25)
project(Heddle VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(src)
add_subdirectory(toolkit)
add_subdirectory(bench)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
