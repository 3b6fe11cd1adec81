heddle_library(support DEPENDS fmt::fmt-header-only)
