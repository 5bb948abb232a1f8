// Fails if a complex product was fused, as GCC's vectoriser does even with -ffp-contract=off.
#include <vector>

struct Complex {
  double re, im;
};

[[gnu::noinline]] void multiply(Complex* __restrict products, const Complex* a, const Complex* b,
                                int count) {
  for (int i = 0; i < count; ++i) {
    products[i].re = a[i].re * b[i].re - a[i].im * b[i].im;
    products[i].im = a[i].re * b[i].im + a[i].im * b[i].re;
  }
}

int main(int argc, char** /*argv*/) {
  // The real part is x * x - x * x, which is zero unless one product goes unrounded.
  const int count = 64 * argc;
  const std::vector<Complex> numbers(count, {0.1 * argc, 0.1 * argc});
  std::vector<Complex> squares(count);
  multiply(squares.data(), numbers.data(), numbers.data(), count);
  return squares[0].re == 0 ? 0 : 1;
}
