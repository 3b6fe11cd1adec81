heddle_library(cc DEPENDS heddle-container heddle-debug heddle-toolchain heddle::clang)
file(GLOB dialect CONFIGURE_DEPENDS dialect/*.cpp)
target_sources(heddle-cc PRIVATE ${dialect})
# Heddle reaches Clang's headers and LLVM's programs through this link.
file(CREATE_LINK ${LLVM_INSTALL_PREFIX} ${PROJECT_BINARY_DIR}/llvm SYMBOLIC)

# A program of its own, so that `heddle` starts without loading LLVM.
add_executable(heddle-nvcc tool/main.cpp)
target_link_libraries(heddle-nvcc PRIVATE heddle-cc)
set_target_properties(heddle-nvcc PROPERTIES
  OUTPUT_NAME nvcc
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/toolkit/bin)
