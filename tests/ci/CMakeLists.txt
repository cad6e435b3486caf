foreach(script check_includes)
  add_test(NAME ${script} COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py")
endforeach()
