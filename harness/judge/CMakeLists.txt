add_library(kerndiff_judge STATIC
  changes.cpp distance.cpp output.cpp poison.cpp rounding.cpp second_opinion.cpp
  tally.cpp verdict.cpp)
target_link_libraries(kerndiff_judge PUBLIC kerndiff_case)
