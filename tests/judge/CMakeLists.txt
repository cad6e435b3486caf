kerndiff_add_test(judge_test SOURCES baseline_test.cpp changes_test.cpp known_test.cpp
  arrangement_test.cpp distance_test.cpp sweep_test.cpp
                  decider_test.cpp verdict_test.cpp
                  LINK kerndiff_judge test_helpers)
