kerndiff_add_library(kerndiff_triage bisect blame reduce)
kerndiff_optimise_lightly(kerndiff_triage)
target_link_libraries(kerndiff_triage PUBLIC kerndiff_run)
kerndiff_add_data(standalone.cpp.in)

kerndiff_add_worker(kerndiff-reducer reduce/worker/main.cpp)
target_link_libraries(kerndiff-reducer PRIVATE kerndiff_support)
add_dependencies(kerndiff_triage kerndiff-reducer)
kerndiff_add_data(reduce/cvise)
