// Exact sums and products of decimals, their rounding, and their text.
#include "scene/decimal_math.hpp"

#include "support.hpp"

namespace samebrot::test {
namespace {

Decimal number(std::string_view text) { return parse_decimal(text, "number"); }

TEST_CASE("decimals are added and multiplied exactly") {
  CHECK(to_text(number("0.1") + number("0.2")) == "0.3");
  CHECK(to_text(number("1") - number("1e-30")) == "0." + std::string(30, '9'));
  CHECK(to_text(number("-0.75") + number("0.75")) == "0");
  CHECK(to_text(number("0") - number("2e-400")) == "-2e-400");
  CHECK(to_text(number("1.5") * number("1000")) == "1500");
  CHECK(to_text(number("-2.5e999") * number("5e-9")) == "-1.25e991");
  CHECK(to_text(to_decimal(-0.001)) == "-0.001");
}

TEST_CASE("decimals are divided and rounded at a given place") {
  CHECK(to_text(quotient(number("-2"), number("3e400"), -405)) == "-6.6666e-401");
  CHECK(to_text(quotient(number("123.456"), number("0.01"), 1)) == "12340");
  CHECK(to_text(rounded_at(number("-0.125"), -2)) == "-0.13");
  CHECK(to_text(rounded_at(number("0.1249"), -2)) == "0.12");
  CHECK(to_text(rounded_at(number("-4e-9"), -2)) == "0");
  CHECK(to_text(rounded_to_digits(number("9.96e20"), 2)) == "1e21");
}

}  // namespace
}  // namespace samebrot::test
