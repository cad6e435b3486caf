add_library(kerndiff_jit_watch STATIC watch.cpp)
target_link_libraries(kerndiff_jit_watch PRIVATE kerndiff_support)
target_compile_definitions(kerndiff_jit_watch PRIVATE KERNDIFF_VERSION="${PROJECT_VERSION}")

# It is loaded into every process of a build, so it leaves out the C++ library. It needs tail
# calls, and so is optimised in every kind of build.
add_library(kerndiff_auditor MODULE auditor.cpp static_tls.cpp)
target_compile_options(kerndiff_auditor PRIVATE -O3 -fno-exceptions -fno-sanitize=all)
target_link_libraries(kerndiff_auditor PRIVATE ${CMAKE_DL_LIBS})
target_link_options(kerndiff_auditor PRIVATE -fno-sanitize=all LINKER:--as-needed LINKER:-z,now)
set_target_properties(kerndiff_auditor PROPERTIES OUTPUT_NAME kerndiff-auditor INSTALL_RPATH ""
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/kerndiff")
install(TARGETS kerndiff_auditor LIBRARY DESTINATION lib/kerndiff)
add_dependencies(kerndiff_jit_watch kerndiff_auditor)

add_library(kerndiff_jit_records STATIC linking.cpp recorded_options.cpp units.cpp)
target_link_libraries(kerndiff_jit_records PUBLIC kerndiff_capture_format)
kerndiff_optimise_lightly(kerndiff_jit_records)

add_library(kerndiff_watcher MODULE watch_nvjitlink.cpp watch_nvrtc.cpp watch_nvvm.cpp watcher.cpp)
kerndiff_optimise_lightly(kerndiff_watcher)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_libraries(kerndiff_watcher PRIVATE kerndiff_jit_records cuda_headers)
target_link_options(kerndiff_watcher PRIVATE "LINKER:--version-script=${exports}"
                    LINKER:--no-undefined)
set_target_properties(kerndiff_watcher PROPERTIES OUTPUT_NAME kerndiff-watcher
                      LINK_DEPENDS "${exports}" INSTALL_RPATH "$ORIGIN"
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/kerndiff")
install(TARGETS kerndiff_watcher LIBRARY DESTINATION lib/kerndiff)
add_dependencies(kerndiff_jit_watch kerndiff_recorder kerndiff_watcher)
