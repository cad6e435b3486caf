kerndiff_add_test(toolkit_test
  SOURCES catalogue_test.cpp drivers_test.cpp install_test.cpp selection_test.cpp
  LINK kerndiff_toolkit test_helpers)
