samebrot_add_doctest(plan SOURCES orbit_test.cpp LIBRARIES samebrot_api)
