add_library(heddle-engine INTERFACE)
target_link_libraries(heddle-engine INTERFACE heddle-host)
