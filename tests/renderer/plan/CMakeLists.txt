samebrot_add_doctest(plan SOURCES cut_product_test.cpp orbit_test.cpp LIBRARIES samebrot_api)
