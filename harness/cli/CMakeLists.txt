add_executable(kerndiff
  doctor.cpp execute.cpp finish.cpp list.cpp main.cpp run.cpp toolkits.cpp)
target_link_libraries(kerndiff PRIVATE CLI11::CLI11 kerndiff_doctor kerndiff_reports kerndiff_run)
target_compile_definitions(kerndiff PRIVATE KERNDIFF_VERSION="${PROJECT_VERSION}")
set_target_properties(kerndiff PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS kerndiff RUNTIME DESTINATION bin)
