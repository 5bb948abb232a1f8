// Where findings point, how they are grouped, and what functions are called.
#include <doctest/doctest.h>

#include <algorithm>

#include "ptx.hpp"
#include "ptx/symbol.hpp"

namespace samebrot::audit::test {
namespace {

const std::string files = R"(
  .file 1 "/home/me/app.cu"
  .file 2 "/usr/local/cuda/include/sm_20_atomic_functions.hpp"
  .file 3 "/home/me/force.cuh")";

std::string place_of(const std::string& locations) {
  const std::string warning = first_warning(kernel(locations + "\nadd.f32 a,b,c;") + files);
  return warning.substr(0, warning.find(": warning"));
}

TEST_CASE("a finding points at the innermost line of the user's own source") {
  CHECK(place_of(".loc 1 12 5") == "/home/me/app.cu:12:5");
  CHECK(place_of(".loc 2 84 3") == "/usr/local/cuda/include/sm_20_atomic_functions.hpp:84:3");
  SUBCASE("nvcc") {
    CHECK(place_of(".loc 1 12 5\n.loc 3 7 1, function_name a, inlined_at 1 12 5\n"
                   ".loc 2 80 2, function_name b, inlined_at 3 7 1\n"
                   ".loc 2 84 3, function_name c, inlined_at 2 80 2") == "/home/me/force.cuh:7:1");
  }
  SUBCASE("clang") {
    CHECK(place_of(".loc 2 84 3 // /usr/local/cuda/include/sm_20_atomic_functions.hpp:84:3 "
                   "@[ force.cuh:7:1 @[ app.cu:12:5 ] ]") == "/home/me/force.cuh:7:1");
  }
}

TEST_CASE("without a source line it points into the PTX") {
  CHECK(place_of("") == "in.ptx:7");
  CHECK(place_of(".loc 1 0 5") == "in.ptx:7");
  CHECK(place_of(".loc 9 12 5") == "in.ptx:7");
}

TEST_CASE("file names are unescaped, and control characters are not printed") {
  const std::string text = kernel(".loc 1 2 0\nadd.f32 a,b,c;");
  CHECK(
      first_warning(text + R"(.file 1 "C:\\caf\303\251\\a.cu")").starts_with("C:\\café\\a.cu:2: "));
  CHECK(first_warning(text + R"(.file 1 "\033[2J.cu")").starts_with("?[2J.cu:2: "));
}

TEST_CASE("one line's instructions are one finding") {
  const std::string text =
      kernel(".loc 1 3 1\nadd.f32 a,b,c;\n.loc 1 3 9\nadd.f32 a,b,c;mul.f32 a,b,c;") + files;
  CHECK(audit_text(text).findings.size() == 1);
  CHECK(first_warning(text).find("app.cu:3:1: warning: add.f32 (x2), mul.f32 may") !=
        std::string::npos);
}

TEST_CASE("a device function is reported with a kernel that reaches it") {
  CHECK(first_warning(header + ".func inner { call outer; sin.approx.f32 a,b; }\n"
                               ".func outer { call.uni (r), inner, (a); }\n"
                               ".entry other { ret; }\n.entry top { call outer; }") ==
        "in.ptx:4: warning: sin.approx.f32 is approximate in function 'inner' of kernel 'top' "
        "[approximate]");
}

TEST_CASE("many findings stay short, unless all are asked for") {
  std::string body;
  for (int line = 1; line <= 500; ++line) {
    body += ".loc 1 " + std::to_string(line) + " 1\nadd.f32 a,b,c;\n";
  }
  const Report report = audit_text(kernel(body) + files);
  const std::string text = to_diagnostics(report);
  CHECK(std::ranges::count(text, '\n') < 20);
  CHECK(text.find("and 490 more places") != std::string::npos);
  CHECK(text.find("500 findings: 500 of 501 instructions") != std::string::npos);
  CHECK(std::ranges::count(to_diagnostics(report, SIZE_MAX), '\n') > 500);
}

TEST_CASE("names are demangled, and long ones outlined") {
  CHECK(ptx::readable_name("plain") == "plain");
  CHECK(ptx::readable_name("_Zbroken") == "_Zbroken");
  CHECK(ptx::readable_name("_ZN4demo4stepEPfi") ==
        (ptx::demangle("_Z1fv") ? "demo::step(float*, int)" : "demo::step"));
  CHECK(ptx::readable_name("_ZN3cub12_GLOBAL__N_14scanI" + std::string(2000, 'i') + "EEvv") ==
        "cub::(anonymous namespace)::scan<...>");

  for (const char* symbol :
       {"__nv_static_21__3fe89508_4_s_cu_main__ZN30_INTERNAL_3fe89508_4_s_cu_main1n1cE",
        "_ZN1nL1cE__static__d0166173d01945bb"}) {
    CHECK(ptx::readable_name(symbol) == "n::c");
  }
  CHECK(ptx::readable_name("__nv_static_99_short") == "__nv_static_99_short");

  // Each parameter is a pair of the one before, so the whole signature would fill a terabyte.
  std::string doubling = "_Z1f1PIiiE";
  for (const char previous : std::string("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
    doubling += {'S', '_', 'I', 'S', previous, '_', 'S', previous, '_', 'E'};
  }
  CHECK(ptx::readable_name(doubling) == "f");
}

}  // namespace
}  // namespace samebrot::audit::test
