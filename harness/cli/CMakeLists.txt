add_executable(kerndiff
  main.cpp run_options.cpp
  bisect.cpp bisect_options.cpp
  compare.cpp doctor.cpp finish.cpp list.cpp merge.cpp report.cpp run.cpp slurm.cpp toolkits.cpp
  execute.cpp git_bisect.cpp judging.cpp matrix_file.cpp matrix_flags.cpp plan_text.cpp)
target_sources(kerndiff PRIVATE blame.cpp reduce.cpp triage_flags.cpp triage_options.cpp)
target_sources(kerndiff PRIVATE new.cpp new_options.cpp)
target_link_libraries(kerndiff PRIVATE CLI11::CLI11 kerndiff_doctor kerndiff_scaffold kerndiff_triage)
target_compile_definitions(kerndiff PRIVATE KERNDIFF_VERSION="${PROJECT_VERSION}")
set_target_properties(kerndiff PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS kerndiff RUNTIME DESTINATION bin)

target_sources(kerndiff PRIVATE fuzz.cpp fuzz_options.cpp)
target_link_libraries(kerndiff PRIVATE kerndiff_fuzz)
