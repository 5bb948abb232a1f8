#include "base/child.hpp"

#include <doctest/doctest.h>

#include "base/strings.hpp"
#include "base/system.hpp"

namespace samebrot {
namespace {

Invocation parrot(std::vector<std::string> words) {
  const std::string name = std::string("base_parrot") + conventions().program_suffix;
  words.insert(words.begin(), path_to_utf8(own_program().parent_path() / name));
  return Invocation(words);
}

TEST_CASE("a child gets its words as they are") {
  const Answer answer = ask(parrot({"a b", "", R"(c\"d)", "e \\", "\xc3\xa9"})).value();
  CHECK(answer.output == "[a b][][c\\\"d][e \\][\xc3\xa9]");
  CHECK(answer.status == 5);
  CHECK(run_to_end(parrot({"quiet"})).value() == 9);
}

TEST_CASE("a child reads and writes more than a pipe would hold") {
  const std::string input(200'000, 'x');
  CHECK(ask(parrot({}), input).value().output == input);
}

TEST_CASE("a child gets our environment unless it is to have none") {
  Invocation invocation = parrot({"ADDED", "PATH"});
  invocation.variables["ADDED"] = "yes";
  CHECK(ask(invocation).value().errors == "[yes][" + environment_variable("PATH") + "]");
  invocation.inherits_environment = false;
  CHECK(ask(invocation).value().errors == "[yes][]");
}

TEST_CASE("a program that does not start has no status") {
  const Invocation missing({"no-such-program"});
  CHECK(!run_to_end(missing).has_value());
  CHECK(!ask(missing).has_value());
}

}  // namespace
}  // namespace samebrot
