add_library(kerndiff_store STATIC
  accuracy_record.cpp known_file.cpp merge.cpp result_reader.cpp result_record.cpp results_file.cpp
  results_reader.cpp scope_field.cpp)
target_link_libraries(kerndiff_store PUBLIC kerndiff_judge)
