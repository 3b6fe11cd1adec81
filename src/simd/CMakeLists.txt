heddle_library(simd DEPENDS heddle-ir)
