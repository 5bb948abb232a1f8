// Names and promises of the functions under test.
#include "functions.hpp"

#include <array>
#include <cstddef>
#include <sstream>

namespace samebrot::math_test {
namespace {

constexpr std::array names = {"fma",  "sqrt", "exp", "exp2", "log",
                              "log2", "pow",  "sin", "cos",  "atan2"};

}  // namespace

std::vector<Overload> all_overloads() {
  std::vector<Overload> overloads;
  for (const bool single : {false, true}) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      overloads.push_back({static_cast<Function>(index), single});
    }
  }
  return overloads;
}

std::string name(Function function) { return names.at(static_cast<std::size_t>(function)); }

std::string name(Overload overload) {
  return (overload.single ? "float " : "double ") + name(overload.function);
}

int arity(Function function) {
  if (function == Function::fma) return 3;
  return function == Function::pow || function == Function::atan2 ? 2 : 1;
}

bool is_correctly_rounded(Overload overload) {
  return overload.function == Function::fma || overload.function == Function::sqrt ||
         (overload.single && arity(overload.function) == 1);
}

std::string describe(Overload overload, Arguments arguments) {
  std::ostringstream text;
  text << std::hexfloat << name(overload) << '(' << widened(overload, arguments.x);
  if (arity(overload.function) > 1) text << ", " << widened(overload, arguments.y);
  if (arity(overload.function) > 2) text << ", " << widened(overload, arguments.z);
  text << ')';
  return text.str();
}

std::uint64_t digest(const Results& results) {
  std::uint64_t sum = 0;
  for (std::size_t index = 0; index < results.size(); ++index) {
    sum += digest_term(index, results[index]);
  }
  return sum;
}

}  // namespace samebrot::math_test
