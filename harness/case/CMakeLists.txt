add_library(kerndiff_case STATIC
  arch.cpp arguments.cpp failure.cpp inputs.cpp manifest.cpp numeral.cpp scalar.cpp source.cpp
  suite.cpp)
target_link_libraries(kerndiff_case PUBLIC kerndiff_support)
