kerndiff_add_test(ptx_test
  SOURCES diff_test.cpp digest_test.cpp items_test.cpp link_test.cpp statements_test.cpp
  LINK kerndiff_ptx)
