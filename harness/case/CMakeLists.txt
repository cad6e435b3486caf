kerndiff_add_library(kerndiff_case tables)
kerndiff_vectorise(tables/sweep_inputs.cpp)
target_link_libraries(kerndiff_case PUBLIC kerndiff_model)
kerndiff_add_data(manifest.schema.json)
