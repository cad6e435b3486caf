kerndiff_add_library(kerndiff_tool_reports)
kerndiff_optimise_lightly(kerndiff_tool_reports)
target_link_libraries(kerndiff_tool_reports PUBLIC kerndiff_capture kerndiff_doctor kerndiff_fuzz
                      kerndiff_reports kerndiff_scaffold kerndiff_triage)
