samebrot_add_doctest(film SOURCES film_test.cpp LIBRARIES samebrot_film)
