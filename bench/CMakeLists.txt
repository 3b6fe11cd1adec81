# The OpenCL and OpenMP versions of the workloads: NAME/opencl.cpp is the target bench-NAME-opencl.
# bench/run builds those that it needs, and `heddle cc` builds the CUDA versions.

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-fveclib=libmvec HEDDLE_HAS_VECTOR_MATH)

add_library(bench-opencl INTERFACE)
target_link_libraries(bench-opencl INTERFACE OpenCL)

add_library(bench-openmp INTERFACE)
target_compile_options(bench-openmp INTERFACE -O3 -march=native -ffast-math -fopenmp
                                              $<$<BOOL:${HEDDLE_HAS_VECTOR_MATH}>:-fveclib=libmvec>)
target_link_options(bench-openmp INTERFACE -fopenmp)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */opencl.cpp */openmp.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH workload)
  cmake_path(GET source STEM version)
  set(target bench-${workload}-${version})
  add_executable(${target} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${target} PRIVATE bench-${version})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

add_executable(bench-bandwidth EXCLUDE_FROM_ALL probes/bandwidth.cpp)
target_link_libraries(bench-bandwidth PRIVATE bench-openmp)
set_target_properties(bench-bandwidth PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(libraries)
add_subdirectory(mri-recon)
