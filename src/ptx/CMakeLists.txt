heddle_library(ptx DEPENDS heddle-support)
