heddle_unit_test(host DEPENDS heddle-host)
