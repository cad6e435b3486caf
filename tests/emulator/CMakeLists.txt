kerndiff_add_test(emulator_test
  SOURCES collective_test.cpp control_test.cpp driver_test.cpp float_test.cpp integer_test.cpp
          memory_test.cpp support.cpp
  LINK kerndiff_emulator fmt::fmt PkgConfig::mpfr)
