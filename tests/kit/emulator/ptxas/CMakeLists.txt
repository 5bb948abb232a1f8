samebrot_add_doctest(ptxas SOURCES meaning_test.cpp miscompiled_test.cpp
  LIBRARIES machine_rig samebrot_ptxas)
samebrot_add_pytests(ptxas SHORT_NAMES)
