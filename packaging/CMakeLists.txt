# The installed tree has the shape of the build folder, and finds its parts by relative paths.
# The component `tree` is that tree, and `links` makes it known to the system.

set(HEDDLE_INSTALL_FOLDER lib/heddle CACHE STRING "Where the tree goes, below the prefix")
cmake_path(IS_PREFIX PROJECT_SOURCE_DIR ${LLVM_INSTALL_PREFIX} llvm_is_in_checkout)
option(HEDDLE_INSTALL_LLVM "Copy what Heddle needs of LLVM into the tree" ${llvm_is_in_checkout})

set(root ${HEDDLE_INSTALL_FOLDER})
set(build ${PROJECT_BINARY_DIR})
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tree)

# install_in(FOLDER [OPTIONAL] TARGETS...), for those of the targets that this build has. Optional
# ones need not have been built.
function(install_in folder)
  if(OPTIONAL IN_LIST ARGN)
    set(optional OPTIONAL)
  endif()
  foreach(target IN LISTS ARGN)
    if(TARGET ${target})
      get_property(paths TARGET ${target} PROPERTY BUILD_RPATH)
      set_property(TARGET ${target} PROPERTY INSTALL_RPATH ${paths})
      install(TARGETS ${target} DESTINATION ${root}/${folder} ${optional})
    endif()
  endforeach()
endfunction()

# A RUNPATH would not reach the libraries that LLVM's own libraries need.
set_property(TARGET heddle-compiler heddle-rebuild PROPERTY BUILD_RPATH $ORIGIN/../llvm/lib)
set_property(TARGET heddle-nvcc PROPERTY BUILD_RPATH $ORIGIN/../../llvm/lib)
set_property(TARGET heddle-compiler heddle-rebuild heddle-nvcc
             APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

include(${PROJECT_SOURCE_DIR}/src/host/vector_units.cmake)
list(TRANSFORM HEDDLE_VECTOR_UNITS PREPEND heddle-fft- OUTPUT_VARIABLE fft_modules)
install_in(bin heddle)
install_in(bin OPTIONAL heddle-dft heddle-md heddle-mri)
install_in(toolkit/bin heddle-nvcc)
install_in(lib heddle-runtime heddle-runtime-shared heddle-driver heddle-compiler heddle-rebuild
           heddle-check heddle-profile-observer heddle-cublas heddle-cufft heddle-curand
           heddle-nvrtc heddle-nvJitLink ${fft_modules})
install(DIRECTORY ${build}/lib/cpu DESTINATION ${root}/lib USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${build}/toolkit/lib64 ${build}/toolkit/nvvm DESTINATION ${root}/toolkit)
install(DIRECTORY ${build}/share DESTINATION ${root})

set(licenses ${build}/share/licenses)
configure_file(NOTICE ${licenses}/NOTICE COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${licenses}/LICENSE COPYONLY)
if(EXISTS ${HEDDLE_CCCL}/info/licenses/LICENSE)
  configure_file(${HEDDLE_CCCL}/info/licenses/LICENSE ${licenses}/CCCL.txt COPYONLY)
endif()
if(HEDDLE_HAS_DUCC)
  # Its notice is the opening comments of each file.
  file(READ ${HEDDLE_DUCC}/ducc0/fft/fft.h text)
  string(REGEX REPLACE "\n#if.*" "\n" notice "${text}")
  file(CONFIGURE OUTPUT ${licenses}/DUCC.txt CONTENT "${notice}" @ONLY)
endif()

foreach(script IN ITEMS tree links)
  configure_file(install_${script}.cmake.in install_${script}.cmake @ONLY)
  install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install_${script}.cmake COMPONENT ${script})
endforeach()

set(completion ${build}/share/completion/heddle)
install(FILES ${completion}.bash DESTINATION share/bash-completion/completions RENAME heddle
        COMPONENT links)
install(FILES ${completion}.zsh DESTINATION share/zsh/vendor-completions RENAME _heddle
        COMPONENT links)
install(FILES ${completion}.fish DESTINATION share/fish/vendor_completions.d COMPONENT links)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE
        DESTINATION share/doc/heddle COMPONENT links)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/heddle COMPONENT links)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME heddle)
set(CPACK_PACKAGE_CONTACT "The Heddle developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "CUDA toolkit that runs programs on a GPU or on the CPU")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Compiles unmodified CUDA C++ without NVIDIA's SDK, and checks and profiles it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, libopenblas0-pthread")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS gdb)
if(NOT HEDDLE_INSTALL_LLVM)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang-common-22-dev")
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", llvm-22, libomp-22-dev")
endif()
include(CPack)
