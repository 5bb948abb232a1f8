// The program that fits the coefficients, with the models standing in for a GPU.
#include "fit.hpp"

#include <doctest/doctest.h>

#include <fstream>
#include <sstream>
#include <stdexcept>

#include "approx/instruction.hpp"

namespace samebrot::approx::test {
namespace {

Words measure_model(std::string_view opcode, Words words) {
  const auto evaluate = find_instruction(ptx::opcode_of(opcode)).value().evaluate;
  for (std::uint32_t& word : words) word = static_cast<std::uint32_t>(evaluate(word, 0));
  return words;
}

}  // namespace

TEST_CASE("fitting gives the committed coefficients back") {
  std::ostringstream committed;
  committed << std::ifstream(SAMEBROT_SEGMENTS_FILE).rdbuf();
  CHECK(fit_segments(measure_model) == committed.str());
}

TEST_CASE("one result that is off the curve stops the fit") {
  const auto measure = [](std::string_view opcode, const Words& arguments) {
    Words results = measure_model(opcode, arguments);
    ++results.at(1000);
    return results;
  };
  CHECK_THROWS_WITH_AS(fit_segments(measure),
                       "no quadratic fits rcp.approx.ftz.f32 in segment 0 from 0x3f800000",
                       std::runtime_error);
}

}  // namespace samebrot::approx::test
