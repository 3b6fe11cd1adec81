heddle_library(lift DEPENDS heddle-ptx heddle-ir)

file(GLOB instructions CONFIGURE_DEPENDS instructions/*.cpp)
target_sources(heddle-lift PRIVATE ${instructions})
