kerndiff_add_test(device_test SOURCES device_test.cpp LINK kerndiff_device test_helpers
                  NEEDS kerndiff_emulator mock_gpu stub_driver)
