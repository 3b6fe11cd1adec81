heddle_library(toolchain DEPENDS heddle-support ${CMAKE_DL_LIBS})
target_compile_definitions(heddle-toolchain PUBLIC HEDDLE_VERSION="${PROJECT_VERSION}")
target_include_directories(heddle-toolchain SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/toolkit/include)
