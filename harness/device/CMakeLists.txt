kerndiff_add_worker(kerndiff-device context.cpp context_chunks.cpp context_coverage.cpp
  context_script.cpp device_worker.cpp driver_status.cpp identification.cpp output_tap.cpp
  textures.cpp)
target_link_libraries(kerndiff-device PRIVATE kerndiff_model cuda_headers)

add_library(kerndiff_device STATIC device.cpp device_pool.cpp driver.cpp driver_names.cpp)
target_link_libraries(kerndiff_device PUBLIC kerndiff_case kerndiff_toolkit PRIVATE kerndiff_ptx)
add_dependencies(kerndiff_device kerndiff-device)
