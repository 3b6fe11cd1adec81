heddle_application(md)
