# Lays out build/toolkit in the shape of NVIDIA's, which is what build systems look for.
set(toolkit ${PROJECT_BINARY_DIR}/toolkit)
file(MAKE_DIRECTORY ${toolkit}/include ${toolkit}/lib64)
file(CONFIGURE OUTPUT ${toolkit}/nvvm/libdevice/README
     CONTENT "CMake looks for this folder. Heddle's device maths is in its headers.\n")

file(GLOB headers CONFIGURE_DEPENDS include/*)
foreach(header IN LISTS headers)
  cmake_path(GET header FILENAME name)
  file(CREATE_LINK ${header} ${toolkit}/include/${name} SYMBOLIC)
endforeach()

# Programs include these, though cuda_runtime.h has already given them all that they hold.
foreach(name
    builtin_types common_functions cuda_device_runtime_api device_atomic_functions
    device_double_functions device_functions device_launch_parameters device_types host_config
    host_defines math_functions sm_20_atomic_functions sm_20_intrinsics sm_30_intrinsics
    sm_32_atomic_functions sm_32_intrinsics sm_35_atomic_functions sm_35_intrinsics
    sm_60_atomic_functions sm_61_intrinsics surface_functions surface_indirect_functions
    texture_fetch_functions texture_indirect_functions)
  if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include/${name}.h)
    file(CONFIGURE OUTPUT ${toolkit}/include/${name}.h CONTENT "#include \"cuda_runtime.h\"\n")
  endif()
endforeach()

# A glob, so that the next build notices when scripts/install-cccl has run.
set(HEDDLE_CCCL ${PROJECT_SOURCE_DIR}/.cache/cccl CACHE PATH "Holds include/thrust, include/cub and so on")
file(GLOB cccl CONFIGURE_DEPENDS ${HEDDLE_CCCL}/include)
if(cccl)
  file(CREATE_LINK ${cccl} ${toolkit}/include/cccl SYMBOLIC)
endif()

file(CREATE_LINK ../../lib/libheddle-runtime.so ${toolkit}/lib64/libcudart.so SYMBOLIC)
file(CREATE_LINK ../../lib/libheddle-runtime.a ${toolkit}/lib64/libcudart_static.a SYMBOLIC)
# The runtime forwards the driver API to whichever driver it has chosen.
file(CREATE_LINK ../../lib/libheddle-runtime.a ${toolkit}/lib64/libcuda.a SYMBOLIC)
# Build systems link these two, of which Heddle needs nothing.
file(CONFIGURE OUTPUT ${toolkit}/lib64/libnvToolsExt.a CONTENT "!<arch>\n")
file(CONFIGURE OUTPUT ${toolkit}/lib64/libcudadevrt.a CONTENT "!<arch>\n")

# Building the command builds all that it needs to make a program and run it.
foreach(library IN ITEMS heddle-runtime heddle-runtime-shared heddle-driver-alias)
  if(TARGET ${library})
    add_dependencies(heddle ${library})
  endif()
endforeach()

heddle_add_subdirectories()
