include(${PROJECT_SOURCE_DIR}/cmake/ApiLists.cmake)

# Programs link the archive alone, so it holds the support library's objects too. It also serves as
# -lcuda, because it forwards the whole driver API to the driver that it has chosen.
heddle_library(runtime DEPENDS heddle-api fmt::fmt-header-only ${CMAKE_DL_LIBS})
target_sources(heddle-runtime PRIVATE $<TARGET_OBJECTS:heddle-support>)
set(HEDDLE_DRIVER_FOLDER ${CMAKE_LIBRARY_OUTPUT_DIRECTORY} CACHE PATH
    "The last place in which programs look for the CPU device")
set_source_files_properties(driver_library.cpp PROPERTIES COMPILE_DEFINITIONS
                            HEDDLE_LIBRARY_FOLDER="${HEDDLE_DRIVER_FOLDER}")

add_library(heddle-runtime-shared SHARED $<TARGET_OBJECTS:heddle-runtime>)
target_link_libraries(heddle-runtime-shared PRIVATE heddle-support ${CMAKE_DL_LIBS})
target_link_options(heddle-runtime-shared PRIVATE LINKER:-z,nodelete LINKER:--no-undefined)
set_target_properties(heddle-runtime-shared PROPERTIES OUTPUT_NAME heddle-runtime
                                                       BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN)
