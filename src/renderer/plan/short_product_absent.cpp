#include "plan/cut_product.hpp"

namespace samebrot {

bool has_short_product() { return false; }

bool short_product(mpz_class& /*result*/, const mpz_class& /*a*/, const mpz_class& /*b*/,
                   std::uint32_t /*shift*/) {
  return false;
}

}  // namespace samebrot
