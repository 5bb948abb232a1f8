samebrot_add_doctest(ptx SOURCES parser_test.cpp LIBRARIES samebrot_ptx)
