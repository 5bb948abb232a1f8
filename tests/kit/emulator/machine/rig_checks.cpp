// The part of the rig that needs doctest.
#include <doctest/doctest.h>

#include "rig.hpp"

namespace samebrot::machine::test {

Words words_after(const std::string& body, const Setup& setup) {
  const Result result = run(body, setup);
  INFO(result.outcome.message);
  REQUIRE(result.outcome.kind == Outcome::Kind::done);
  return result.words;
}

std::string message_of(Outcome::Kind kind, const std::string& body, const Setup& setup) {
  const Result result = run(body, setup);
  INFO(result.outcome.message);
  REQUIRE(result.outcome.kind == kind);
  return result.outcome.message;
}

}  // namespace samebrot::machine::test
