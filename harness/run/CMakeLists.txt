kerndiff_add_library(kerndiff_run)
target_link_libraries(kerndiff_run PUBLIC kerndiff_results kerndiff_sweep)
target_compile_definitions(kerndiff_run PRIVATE KERNDIFF_VERSION="${PROJECT_VERSION}")
