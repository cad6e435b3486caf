add_library(test_helpers STATIC helpers.cpp)
target_link_libraries(test_helpers PUBLIC kerndiff_support GTest::gmock)

# Drivers that are no emulator, as far as kerndiff can tell.
foreach(driver mock_gpu stub_driver)
  add_library(${driver} MODULE ${driver}.cpp)
  target_link_libraries(${driver} PRIVATE cuda_headers kerndiff_support)
  set_target_properties(${driver} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endforeach()
add_library(loopback_host MODULE loopback_host.cpp)
set_target_properties(loopback_host PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
add_dependencies(mock_gpu kerndiff_emulator)
target_compile_definitions(mock_gpu PRIVATE EMULATOR="$<TARGET_FILE:kerndiff_emulator>")
