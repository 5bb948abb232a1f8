samebrot_add_doctest(find SOURCES fit_test.cpp minibrot_test.cpp LIBRARIES samebrot_find)
