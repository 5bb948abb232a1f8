// What the audit learns from the user's source: names, comments and closed libraries.
#include <doctest/doctest.h>

#include <cstdio>
#include <fstream>

#include "ptx.hpp"
#include "samebrot/error.hpp"

namespace samebrot::audit::test {
namespace {

// `code` stands for line 2 of `source`.
std::string warning_for(const std::string& source, const std::string& code) {
  struct Remover {
    ~Remover() { std::remove("audited.cu"); }
  } const remover;
  std::ofstream("audited.cu") << source;
  return first_warning(header + ".entry k { .loc 1 2 0\n" + code + "}\n.file 1 \"audited.cu\"");
}

TEST_CASE("a finding names the call that was written") {
  CHECK(warning_for("\ny = __sinf(x) + samebrot::sin(x);", "sin.approx.f32 a,b;")
            .starts_with("audited.cu:2: warning: __sinf: sin.approx.f32 is"));
}

TEST_CASE("a comment accepts one hazard on one line") {
  const std::string code = "red.add.f32 [a],b;", comment = "// samebrot-allow(tensor, atomic)";
  CHECK(warning_for("\nf(); " + comment, code).ends_with("comments accept 1"));
  CHECK(warning_for(comment + "\nf();", code).starts_with("No findings"));
  CHECK(warning_for("g(); " + comment + "\nf();", code).ends_with("[atomic]"));
  CHECK(warning_for("\nf(); // samebrot-allow(tensor)", code).ends_with("[atomic]"));
  CHECK_THROWS_AS(warning_for("\nf(); // samebrot-allow(all)", code), InputError);
}

TEST_CASE("a closed library's arithmetic is found, and nothing else of it") {
  CHECK(warning_for("\n\ncheck(cublasSgemm(h));", "ret;") ==
        "audited.cu:3: warning: cublasSgemm is in a closed library [library]");
  CHECK(warning_for("cublasCreate(&h); /* cublasSdot(h) */ int cufftExecC2C(int);", "ret;")
            .starts_with("No findings"));
}

TEST_CASE("a call keeps its line after a raw string, a directive and a macro") {
  CHECK(warning_for(
            "R\"(\" cublasSdot(h)\n)\";\n#error cublasSdot(h)\n#define GO \\\n cublasSgemm(h)",
            "ret;") == "audited.cu:5: warning: cublasSgemm is in a closed library [library]");
}

TEST_CASE("a truncated approximate quotient is not taken for fmodf") {
  CHECK(warning_for("", "div.approx.f32 q,a,b; cvt.rzi.f32.f32 t,q;").ends_with("[approximate]"));
}

}  // namespace
}  // namespace samebrot::audit::test
