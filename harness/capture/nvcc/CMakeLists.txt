kerndiff_add_worker(kerndiff-nvcc
  program/driver.cpp program/link_step.cpp program/main.cpp program/steps.cpp
  program/unit.cpp)
kerndiff_optimise_lightly(kerndiff-nvcc)
target_link_libraries(kerndiff-nvcc PRIVATE kerndiff_capture_format kerndiff_case)

kerndiff_add_library(kerndiff_stand_in)
kerndiff_optimise_lightly(kerndiff_stand_in)
target_link_libraries(kerndiff_stand_in PUBLIC kerndiff_toolkit)
add_dependencies(kerndiff_stand_in kerndiff-nvcc kerndiff_recorder kerndiff_runtime)
kerndiff_add_data(closed_library.c)
