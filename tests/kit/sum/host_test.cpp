#include <doctest/doctest.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <thread>
#include <type_traits>

#include "cases.hpp"
#include "samebrot/sum.hpp"

namespace samebrot::sum_test {

static_assert(std::is_trivially_default_constructible_v<Sum<float>>);
static_assert(std::is_trivially_copyable_v<Sum<double>>);
static_assert(sizeof(Sum<float>) == 48 && sizeof(Sum<double>) == 276);

TEST_CASE_TEMPLATE("every way of adding gives the exact sum, rounded once", Real, float, double) {
  for (const auto& cases : {edge_cases<Real>(), random_cases<Real>(1500, 40)}) {
    for (const auto& [name, terms, expected] : cases) {
      const std::string& label = name;
      CAPTURE(label);
      Sum<Real> forwards{};
      Sum<Real> backwards;
      std::memset(&backwards, 0, sizeof backwards);
      Sum<Real> parts[3]{};
      for (std::size_t index = 0; index < terms.size(); ++index) {
        forwards.add(terms[index]);
        backwards.atomic_add(terms[terms.size() - 1 - index]);
        parts[index % 3].add(terms[index]);
      }
      parts[0].add(parts[1]);
      parts[0].atomic_add(parts[2]);
      const std::string bits = exact_text(expected);
      REQUIRE(exact_text(forwards.value()) == bits);
      REQUIRE(exact_text(backwards.value()) == bits);
      REQUIRE(exact_text(parts[0].value()) == bits);
      REQUIRE(exact_text(sum(terms.data(), terms.size())) == bits);
    }
  }
}

TEST_CASE_TEMPLATE("threads share a sum", Real, float, double) {
  constexpr std::size_t thread_count = 4;
  for (const auto& test : random_cases<Real>(2, 100'000)) {
    CAPTURE(test.name);
    Sum<Real> total{};
    std::vector<std::thread> threads;
    threads.reserve(thread_count);
    for (std::size_t first = 0; first < thread_count; ++first) {
      threads.emplace_back([&, first] {
        for (std::size_t index = first; index < test.terms.size(); index += thread_count) {
          total.atomic_add(test.terms[index]);
        }
      });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(exact_text(total.value()) == exact_text(test.sum));
  }
}

TEST_CASE_TEMPLATE("a sum holds 2^64 of the largest terms", Real, float, double) {
  const auto doubled_64_times = [](Real term) {
    Sum<Real> total{};
    total.add(term);
    for (int step = 0; step < 64; ++step) total.add(total);
    return total;
  };
  constexpr Real most = std::numeric_limits<Real>::max();
  Sum<Real> total = doubled_64_times(most);
  CHECK(total.value() == std::numeric_limits<Real>::infinity());
  CHECK(doubled_64_times(-most).value() == -std::numeric_limits<Real>::infinity());
  total.add(doubled_64_times(-3));
  total.add(doubled_64_times(-most));
  CHECK(total.value() == std::ldexp(Real{-3}, 64));
}

}  // namespace samebrot::sum_test
