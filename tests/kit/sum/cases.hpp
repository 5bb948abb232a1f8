// Seeded arrays that are hard to add up, and their sums by GMP's integers.
#pragma once

#include <string>
#include <vector>

namespace samebrot::sum_test {

template <class Real>
struct Case {
  std::string name;
  std::vector<Real> terms;
  Real sum;
};

/// Zeros, infinities, NaN, ties and overflow, with sums worked out by hand.
template <class Real>
std::vector<Case<Real>> edge_cases();

/// `each` arrays of every sort, of at most `longest` terms.
template <class Real>
std::vector<Case<Real>> random_cases(int each, unsigned longest);

/// The bits in hexadecimal, so that zeros and NaNs can be compared.
std::string exact_text(float x);
std::string exact_text(double x);

}  // namespace samebrot::sum_test
