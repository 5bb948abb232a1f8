samebrot_add_doctest(ptx SOURCES opcode_test.cpp parser_test.cpp LIBRARIES samebrot_ptx)
