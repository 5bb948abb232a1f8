samebrot_add_doctest(ptxas SOURCES meaning_test.cpp LIBRARIES samebrot_ptxas)
samebrot_add_pytests(ptxas SHORT_NAMES)
