# Each subfolder is a part that runs inside the captured command. The library is kerndiff's side.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
  get_filename_component(folder "${part}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

kerndiff_add_library(kerndiff_capture)
kerndiff_optimise_lightly(kerndiff_capture)
target_link_libraries(kerndiff_capture PUBLIC kerndiff_capture_format kerndiff_scaffold
                      PRIVATE kerndiff_jit_watch kerndiff_stand_in)
add_dependencies(kerndiff_capture kerndiff_recorder kerndiff_runtime)
