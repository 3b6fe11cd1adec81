heddle_unit_test(container DEPENDS heddle-container)
