heddle_library(container DEPENDS heddle::zstd)
