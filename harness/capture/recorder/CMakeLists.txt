# With this macro cuda.h declares every export of the driver, the old versions too.
set(header "${KERNDIFF_CUDA_INCLUDE}/cuda.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -E -P -D__CUDA_API_VERSION_INTERNAL -x c++ "${header}"
                OUTPUT_VARIABLE declarations COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "CUresult[ \n]+cu[A-Za-z0-9_]+" functions "${declarations}")
list(TRANSFORM functions REPLACE "^CUresult[ \n]+" "")
# These are declared in headers of their own, and programs link to them whether they call them or not.
list(APPEND functions cuProfilerInitialize cuProfilerStart cuProfilerStop cuGLGetDevices
     cuGLGetDevices_v2 cuGraphicsGLRegisterBuffer cuGraphicsGLRegisterImage)
list(REMOVE_DUPLICATES functions)
list(SORT functions)
list(TRANSFORM functions REPLACE ".+" "KERNDIFF_FUNCTION(\\0)")
list(JOIN functions "\n" lines)
file(CONFIGURE OUTPUT driver_functions.inc CONTENT "${lines}\n")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(kerndiff_recorder SHARED ${sources})
target_include_directories(kerndiff_recorder PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(kerndiff_recorder PUBLIC cuda_headers
                      PRIVATE kerndiff_capture_format kerndiff_model)
add_dependencies(kerndiff_recorder kerndiff_emulator)

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(kerndiff_recorder PRIVATE "LINKER:--version-script=${exports}"
                    LINKER:--no-undefined LINKER:--as-needed LINKER:-z,nodelete
                    LINKER:-soname,libcuda.so.1)
set_target_properties(kerndiff_recorder PROPERTIES
                      OUTPUT_NAME kerndiff-recorder
                      NO_SONAME ON
                      LINK_DEPENDS "${exports}"
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/kerndiff")
install(TARGETS kerndiff_recorder LIBRARY DESTINATION lib/kerndiff)
