# The emulator links only this part, which needs no other folder.
add_library(kerndiff_ptx_syntax STATIC lexer.cpp operand_parser.cpp parser.cpp)
target_link_libraries(kerndiff_ptx_syntax PRIVATE fmt::fmt)
target_compile_options(kerndiff_ptx_syntax PRIVATE -fno-semantic-interposition)

add_library(kerndiff_ptx STATIC
  alignment.cpp diff.cpp digest.cpp interface.cpp items.cpp lines.cpp link.cpp statements.cpp)
target_link_libraries(kerndiff_ptx PUBLIC kerndiff_ptx_syntax kerndiff_support PRIVATE Boost::headers)
