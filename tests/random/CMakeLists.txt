add_test(NAME random-kernels
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run --heddle ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/heddle
                 --keep ${CMAKE_CURRENT_BINARY_DIR})
