kerndiff_add_test(reference_test
  SOURCES asynchronous_test.cpp expression_test.cpp functions_test.cpp host_test.cpp shim_test.cpp
    freedoms_test.cpp nvcc_sources_test.cpp oracle_test.cpp zero_sign_test.cpp
  LINK kerndiff_reference kerndiff_exact rapidcheck test_helpers)
kerndiff_add_test(stated_results_test SOURCES fp8_test.cpp matmul_test.cpp
  LINK kerndiff_reference kerndiff_judge test_helpers)
kerndiff_add_test(fast_reference_test
  SOURCES fast_expression_test.cpp fast_margin_test.cpp fast_run_test.cpp fast_support.cpp
  LINK kerndiff_reference kerndiff_exact)
