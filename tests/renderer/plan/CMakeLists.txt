samebrot_add_doctest(plan SOURCES clearance_test.cpp cut_product_test.cpp orbit_test.cpp
  LIBRARIES samebrot_api)
