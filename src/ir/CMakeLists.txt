heddle_library(ir DEPENDS heddle-support heddle::llvm)
