// Renders every golden again with the scalar code, over the committed one.
#include <iostream>

#include "golden.hpp"

int main() try {
  auto options = samebrot::test::on_cpu();
  options.simd = "scalar";
  for (const auto& golden : samebrot::test::Golden::all()) {
    golden.renew(samebrot::test::picture_of(golden.scene(), options));
    std::cout << "renewed " << golden.name() << '\n';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
