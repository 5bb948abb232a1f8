#include "plan/cut_product.hpp"

namespace samebrot {

void cut_product(mpz_class& result, const mpz_class& a, const mpz_class& b, std::uint32_t shift) {
  if (has_short_product() && short_product(result, a, b, shift)) return;
  result = a * b;
  // Not >>, which rounds down.
  mpz_tdiv_q_2exp(result.get_mpz_t(), result.get_mpz_t(), shift);
}

std::uint32_t bits_worth_sharing() { return has_short_product() ? 12288 : 2048; }

}  // namespace samebrot
