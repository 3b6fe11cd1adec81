# Each .ll file is a FileCheck test. Its first line gives heddle-opt's options: "; OPTIONS: ...".

find_program(HEDDLE_FILECHECK FileCheck HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

add_executable(heddle-opt heddle_opt.cpp)
set_target_properties(heddle-opt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(heddle-opt PRIVATE heddle-simd heddle-compiler-passes)

file(GLOB_RECURSE inputs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.ll)
foreach(input IN LISTS inputs)
  add_test(NAME passes/${input}
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check $<TARGET_FILE:heddle-opt>
                   ${HEDDLE_FILECHECK} ${CMAKE_CURRENT_SOURCE_DIR}/${input})
endforeach()
