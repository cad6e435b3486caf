# Sets `variable` to these files of page/, one after the other.
function(read_page_files variable)
  foreach(name IN LISTS ARGN)
    file(READ "page/${name}" text)
    string(APPEND all "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "page/${name}")
  endforeach()
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

read_page_files(page_frame frame.html)
read_page_files(page_style theme.css layout.css marks.css result.css print.css)
# The scripts share one scope, and main.js starts the page.
read_page_files(page_script elements.js marks.js model.js verdict.js topics.js filters.js
                heat_map.js drivers.js plot.js accuracy.js costs.js sign_off.js trend.js setup.js
                files.js result.js main.js)
configure_file(assets.cpp.in assets.cpp @ONLY)

target_sources(kerndiff_reports PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp")
