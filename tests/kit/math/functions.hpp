// The functions under test as values, for host and device. Arguments and results travel as bit
// patterns, so that nothing on the way can change a NaN.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "samebrot/math.hpp"

namespace samebrot::math_test {

enum class Function { fma, sqrt, exp, exp2, log, log2, pow, sin, cos, atan2 };

struct Overload {
  Function function;
  bool single;
};

struct Arguments {
  std::uint64_t x = 0;
  std::uint64_t y = 0;
  std::uint64_t z = 0;
};

using Results = std::vector<std::uint64_t>;

/// The ten functions in double, then in float.
std::vector<Overload> all_overloads();
std::string name(Function function);
/// As in "float exp".
std::string name(Overload overload);
int arity(Function function);
bool is_correctly_rounded(Overload overload);
/// As in "float exp(0x1p+0)".
std::string describe(Overload overload, Arguments arguments);

template <class Real>
SAMEBROT_MATH_INLINE Real real(std::uint64_t bits) {
  return detail::bit_cast<Real>(static_cast<decltype(detail::to_bits(Real{}))>(bits));
}

SAMEBROT_MATH_INLINE double widened(Overload overload, std::uint64_t bits) {
  return overload.single ? static_cast<double>(real<float>(bits)) : real<double>(bits);
}

/// Defines `Name<Function, Real>`, which calls the function of that name in `space`.
#define SAMEBROT_MATH_LIBRARY(Name, space)                                                     \
  template <Function F, class RealType>                                                        \
  struct Name {                                                                                \
    using Real = RealType;                                                                     \
    SAMEBROT_MATH_INLINE Real call(Real x, [[maybe_unused]] Real y, [[maybe_unused]] Real z) { \
      if constexpr (F == Function::fma)                                                        \
        return space::fma(x, y, z);                                                            \
      else if constexpr (F == Function::sqrt)                                                  \
        return space::sqrt(x);                                                                 \
      else if constexpr (F == Function::exp)                                                   \
        return space::exp(x);                                                                  \
      else if constexpr (F == Function::exp2)                                                  \
        return space::exp2(x);                                                                 \
      else if constexpr (F == Function::log)                                                   \
        return space::log(x);                                                                  \
      else if constexpr (F == Function::log2)                                                  \
        return space::log2(x);                                                                 \
      else if constexpr (F == Function::pow)                                                   \
        return space::pow(x, y);                                                               \
      else if constexpr (F == Function::sin)                                                   \
        return space::sin(x);                                                                  \
      else if constexpr (F == Function::cos)                                                   \
        return space::cos(x);                                                                  \
      else                                                                                     \
        return space::atan2(x, y);                                                             \
    }                                                                                          \
  }

SAMEBROT_MATH_LIBRARY(Ours, samebrot);

template <class Callee>
SAMEBROT_MATH_INLINE std::uint64_t evaluate(const Arguments& arguments) {
  using Real = typename Callee::Real;
  return detail::to_bits(
      Callee::call(real<Real>(arguments.x), real<Real>(arguments.y), real<Real>(arguments.z)));
}

/// Calls visitor(Library<function, Real>{}) for an overload chosen at run time.
template <template <Function, class> class Library, int Index = 0, class Visitor>
auto with_overload(Overload overload, const Visitor& visitor) {
  constexpr auto function = static_cast<Function>(Index);
  if constexpr (function != Function::atan2) {
    if (overload.function != function) return with_overload<Library, Index + 1>(overload, visitor);
  }
  return overload.single ? visitor(Library<function, float>{})
                         : visitor(Library<function, double>{});
}

/// The output function of SplitMix64, a bijection.
SAMEBROT_MATH_INLINE std::uint64_t scramble(std::uint64_t word) {
  word = (word ^ word >> 30) * 0xbf58'476d'1ce4'e5b9;
  word = (word ^ word >> 27) * 0x94d0'49bb'1331'11eb;
  return word ^ word >> 31;
}

inline constexpr std::uint64_t golden_gamma = 0x9e37'79b9'7f4a'7c15;

/// A digest is the sum of these terms, so that threads and GPUs may add them in any order. Any one
/// changed result changes it.
SAMEBROT_MATH_INLINE std::uint64_t digest_term(std::uint64_t index, std::uint64_t result) {
  return scramble((index + 1) * golden_gamma + result);
}

std::uint64_t digest(const Results& results);

}  // namespace samebrot::math_test
