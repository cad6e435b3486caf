kerndiff_add_test(judge_test
  SOURCES arrangement_test.cpp distance_test.cpp fault_test.cpp verdict_test.cpp
  LINK kerndiff_judge test_helpers)
