heddle_library(host DEPENDS heddle-support)
