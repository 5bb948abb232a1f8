#include "base/cxx_tokens.hpp"

#include <doctest/doctest.h>

#include <string>

namespace samebrot {
namespace {

std::string marked(std::string_view text) {
  std::string all;
  for (const std::string_view token : cxx_tokens_of(text)) all.append(token).append("|");
  return all;
}

TEST_CASE("signs are as long as their readers need") {
  CHECK(marked("a::k<<<1'0,p->n-->>>()") == "a|::|k|<<<|1'0|,|p|->|n|--|>>>|(|)|");
}

TEST_CASE("comments and literals hide what they hold") {
  CHECK(marked("a /* \" */ b // c \\\n d\n e") == "a|b|e|");
  CHECK(marked(R"--("\"//" '"' R"x()")x" f)--") == R"--("\"//"|'"'|R"x()")x"|f|)--");
}

TEST_CASE("what is left open ends with its line, or with the text") {
  CHECK(marked("don't\nx") == "don|'t\n|x|");
  CHECK(marked("a /* b") == "a|");
  CHECK(marked("\"\\") == "\"\\|");
  CHECK(marked("R\"") == "R\"|");
}

}  // namespace
}  // namespace samebrot
