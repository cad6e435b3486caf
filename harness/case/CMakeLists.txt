add_library(kerndiff_case STATIC inputs.cpp scalar.cpp)
target_link_libraries(kerndiff_case PUBLIC kerndiff_support)
