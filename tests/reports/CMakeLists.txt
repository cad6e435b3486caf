kerndiff_add_test(reports_test SOURCES terminal_test.cpp
                  LINK kerndiff_reports test_helpers)
target_sources(reports_test PRIVATE formats_test.cpp topics_test.cpp)
target_link_libraries(reports_test PRIVATE pugixml::pugixml)
