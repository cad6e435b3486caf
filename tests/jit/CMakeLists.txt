kerndiff_add_test(jit_test TOOLKITS
                  SOURCES compiler_test.cpp diagnostics_test.cpp signature_test.cpp
                  LINK kerndiff_jit test_helpers)
