samebrot_add_layer(blas EMULATOR SOURCES matrix.cpp operand.cpp USES device)
# samebrot::portable turns GCC's vectoriser off for the sake of complex products, which are in
# separate planes here.
set_property(SOURCE matrix.cpp PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-ftree-vectorize>)
