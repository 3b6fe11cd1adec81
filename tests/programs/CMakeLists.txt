# Every .cu file in and below this folder is a program that checks itself and exits with 0.
# FOLDER/NAME.cu is the target and the test program-FOLDER-NAME, and runs on both of the engine's
# paths. A first line `// nvcc: FLAGS` adds flags, and NAME.part.cu is a second source of NAME.cu.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cu)
list(FILTER sources EXCLUDE REGEX "\\.part\\.cu$")
if(NOT EXISTS ${PROJECT_BINARY_DIR}/toolkit/include/cccl)
  list(FILTER sources EXCLUDE REGEX "^cccl/")
endif()
if(NOT TARGET heddle-cufft)
  list(REMOVE_ITEM sources libraries/fft.cu libraries/bad_input.cu)
endif()

# Ninja gives a target the path that a file of its name would have in this folder.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)

foreach(source IN LISTS sources)
  string(REGEX REPLACE "\\.cu$" "" stem ${source})
  string(REPLACE "/" "-" name program-${stem})
  set(program ${CMAKE_CURRENT_BINARY_DIR}/bin/${name})

  file(STRINGS ${source} flags LIMIT_COUNT 1 REGEX "^// nvcc:")
  string(REPLACE "// nvcc:" "" flags "${flags}")
  separate_arguments(flags UNIX_COMMAND "${flags}")

  file(GLOB parts ${source} ${stem}.part.cu)
  set(objects "")
  foreach(part IN LISTS parts)
    list(LENGTH objects index)
    set(object ${program}.${index}.o)
    list(APPEND objects ${object})
    add_custom_command(
      OUTPUT ${object}
      COMMAND heddle-nvcc -c ${part} -o ${object} -MD -MF ${object}.d
              -I ${CMAKE_CURRENT_SOURCE_DIR} ${flags}
      DEPENDS ${part} heddle-nvcc
      DEPFILE ${object}.d
      VERBATIM)
  endforeach()
  add_custom_command(
    OUTPUT ${program}
    COMMAND heddle-nvcc ${objects} -o ${program} ${flags}
    DEPENDS ${objects} heddle-runtime
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${program})
  add_dependencies(${name} heddle)
  foreach(flag IN LISTS flags)
    string(REGEX REPLACE "^-l" heddle- library ${flag})
    if(TARGET ${library})
      add_dependencies(${name} ${library})
    endif()
  endforeach()

  foreach(path IN ITEMS auto single-thread)
    add_test(NAME ${name}/${path} COMMAND ${program})
    set_tests_properties(${name}/${path} PROPERTIES ENVIRONMENT
      "HEDDLE_PATH=${path};HEDDLE_QUICK_START=0;HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
  endforeach()
endforeach()

# Elsewhere quick starts are off, so that long kernels test the vectoriser too.
add_test(NAME program-engine-quick_start/default COMMAND bin/program-engine-quick_start)
set_tests_properties(program-engine-quick_start/default PROPERTIES
  ENVIRONMENT
    "HEDDLE_THREADS=2;HEDDLE_LOG=kernels;HEDDLE_CACHE_MB=0;HEDDLE_CACHE_DIR=${PROJECT_BINARY_DIR}/no-cache"
  PASS_REGULAR_EXPRESSION "too small so far.*vector path" FAIL_REGULAR_EXPRESSION ", not |error")
