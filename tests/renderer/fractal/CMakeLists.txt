samebrot_add_doctest(fractal SOURCES wide_test.cpp LIBRARIES samebrot_fractal GMP::GMP)
