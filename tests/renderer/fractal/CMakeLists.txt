samebrot_add_doctest(fractal SOURCES direct_test.cpp wide_test.cpp
  LIBRARIES samebrot_fractal GMP::GMP)
