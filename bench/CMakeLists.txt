heddle_add_subdirectories()
