file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(kerndiff_emulator SHARED ${sources})
# Each family of instructions has a table of the same name, and is large enough by itself.
file(GLOB families CONFIGURE_DEPENDS isa/*.cpp)
set_source_files_properties(${families} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# It takes back names that cuda.h defines as macros.
set_source_files_properties(driver/api_old_forms.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(kerndiff_emulator PUBLIC cuda_headers
                      PRIVATE kerndiff_ptx_syntax Boost::headers fmt::fmt ${CMAKE_DL_LIBS})

# These let the compiler vectorise square roots and selections, and change no result. A loop that
# clang cannot vectorise for some target is still right.
target_compile_options(kerndiff_emulator PRIVATE -fopenmp-simd -fno-math-errno -fno-trapping-math
                       -fno-semantic-interposition $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
# -O2 leaves the short loop over the vectors of a warp rolled up.
target_compile_options(kerndiff_emulator PRIVATE $<$<CONFIG:Release>:-O3>)

# cuGetProcAddress needs the version that brought each form of each call.
set(typedef "PFN_(cu[A-Za-z0-9]+)_v([0-9]+)\\)")
file(READ "${KERNDIFF_CUDA_INCLUDE}/cudaTypedefs.h" typedefs)
string(REGEX MATCHALL "${typedef}" signatures "${typedefs}")
list(REMOVE_DUPLICATES signatures)
list(TRANSFORM signatures REPLACE "${typedef}" "{\"\\1\", \\2},")
list(JOIN signatures "\n" signatures)
file(CONFIGURE OUTPUT generated/signatures.inc CONTENT "${signatures}\n")
target_include_directories(kerndiff_emulator PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/driver/exports.map")
target_link_options(kerndiff_emulator PRIVATE "LINKER:--version-script=${exports}"
                    LINKER:--no-undefined LINKER:-Bsymbolic)
# Its state lasts as long as the process: see driver/state.cpp.
target_link_options(kerndiff_emulator PRIVATE LINKER:--wrap=__cxa_atexit LINKER:-z,nodelete)
set_target_properties(kerndiff_emulator PROPERTIES
                      OUTPUT_NAME kerndiff-emulator
                      LINK_DEPENDS "${exports}"
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/kerndiff")
install(TARGETS kerndiff_emulator LIBRARY DESTINATION lib/kerndiff)
