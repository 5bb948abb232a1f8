add_library(answer STATIC answer.cu)
add_library(ask STATIC ask.cu)
target_compile_options(ask PRIVATE -Xcompiler=-Wall,-fPIC "SHELL:-Xptxas -O3" --diag-suppress=177)
target_link_libraries(ask PRIVATE answer)
