add_library(instruction-cases STATIC answers.cpp cases.cpp evaluate.cpp evaluate_on_engine.cpp operands.cpp)
target_include_directories(instruction-cases PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(instruction-cases PUBLIC heddle-engine heddle-lift)

heddle_unit_test(instructions DEPENDS instruction-cases)
target_compile_definitions(instructions-test PRIVATE
  HEDDLE_ANSWERS="${CMAKE_CURRENT_SOURCE_DIR}/h100-answers.txt")

add_executable(record-answers record_answers.cpp)
set_target_properties(record-answers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(record-answers PRIVATE instruction-cases)
