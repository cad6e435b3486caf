file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(kerndiff ${sources})
# CLI11 is slow to compile, and in one batch it is compiled once.
set_target_properties(kerndiff PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
kerndiff_optimise_lightly(kerndiff)
target_link_libraries(kerndiff PRIVATE CLI11::CLI11 kerndiff_tool_reports)
target_compile_definitions(kerndiff PRIVATE KERNDIFF_VERSION="${PROJECT_VERSION}")
set_target_properties(kerndiff PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS kerndiff RUNTIME DESTINATION bin)
