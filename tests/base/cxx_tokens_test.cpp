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

TEST_CASE("a directive ends with its line, unless a backslash or a comment joins the next") {
  const auto directives = [](std::string_view text) {
    std::string all;
    for (const auto& directive : cxx_directives_of(text)) {
      for (const std::string_view token : directive) all.append(token).append(" ");
      all += '|';
    }
    return all;
  };
  CHECK(directives("#if a \\\r\n b /*\n*/ c // d\ne\n /**/ # endif") == "if a b c |endif |");
  CHECK(directives("\xef\xbb\xbf#if a") == "if a |");
  CHECK(directives("a # b\n#\n\"\\\n#c\"\n#error don't\n#else") == "error don 't\n |else |");
}

}  // namespace
}  // namespace samebrot
