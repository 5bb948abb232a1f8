// Reading PTX: what counts as an instruction, and what is not PTX at all.
#include <doctest/doctest.h>

#include <random>

#include "ptx.hpp"
#include "samebrot/error.hpp"

namespace samebrot::audit::test {
namespace {

std::uint64_t hazards_in(const std::string& text) {
  return audit_text(text).hazardous_instructions;
}

std::string error_of(const std::string& text) {
  try {
    audit_text(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string with_line_ends(const std::string& text, const std::string& line_end) {
  std::string result;
  for (const char c : text) result += c == '\n' ? line_end : std::string(1, c);
  return result;
}

TEST_CASE("names, strings and comments never trigger a finding") {
  const std::string body = R"(
    // add.f32 %f1, %f2, %f3;
    /* ; sqrt.approx.f32 %f1, %f2;
       mul.f64 %fd1, %fd2, %fd3; */
    .reg .f32 add, ftz, approx;
    .pragma "; add.f32 a, b, c;";
    mma: atom: mov.f32 add, approx; // ; mul.f32 a, b, c;
    call.uni (r), mul, (ftz);
    bra mma;)";
  const Report report = audit_text(kernel(body) + R"(
    .global .f32 red[2] = {0f00000000, 0f00000000};
    .file 1 "a//b;add.f32.approx.ftz.cu"
    .section .debug_str { $L__info_string0: .b8 97,100,100 })");
  CHECK(report.findings.empty());
  CHECK(report.instructions == 4);
}

TEST_CASE("an instruction is found wherever a statement can begin") {
  for (const std::string body :
       {"@%p1 add.f32 a,b,c;", "@!%p1 add.f32 a,b,c;", "$L__BB0_1: add.f32 a,b,c;",
        "mov.b32 a,b;add.f32 a,b,c;", "{.reg .f16 t;add.f16 a,b,c;}", "/**/add.f32/**/a,b,c;",
        "mov.b64 {a,b},c; add.f32\n a,\n b,c;", ".loc 1 2 3\nadd.f32 a,b,c;", "add .f32 a,b,c;",
        ".loc 1 2 3, function_name $L+4, inlined_at 1 5 6 add.f32 a,b,c;",
        "p: .callprototype (.param .b32 _) _ (.param .b32 _); add.f32 a,b,c;",
        "atom.shared::cta.add.f32 a,[b],c;"}) {
    CAPTURE(body);
    CHECK(hazards_in(kernel(body)) == 1);
  }
}

TEST_CASE("a function's attributes do not hide its body") {
  const std::string body = "{ add.f32 a,b,c; }\n";
  CHECK(hazards_in(header + ".entry k() .maxntid 256, 1, 1 .pragma \"nounroll\";" + body) == 1);
  CHECK(hazards_in(header + ".extern .func (.param .b32 r) f();\n.weak .func g" + body) == 1);
  CHECK(first_warning(header + ".func .attribute(.unified(1, 2)) (.reg .f32 r) f()" + body) ==
        "in.ptx:4: warning: add.f32 may be fused in function 'f' [fusable]");
}

TEST_CASE("line ends, a byte-order mark and a final NUL change nothing") {
  const std::string text = "// Generated\n" + kernel("mul.f32 a,b,c;");
  const std::string expected = "in.ptx:7: warning: mul.f32 may be fused in kernel 'step";
  for (const std::string& variant : {text, with_line_ends(text, "\r\n"), with_line_ends(text, "\r"),
                                     "\xEF\xBB\xBF" + text, text + '\0'}) {
    CHECK(first_warning(variant).starts_with(expected));
  }
}

TEST_CASE("tokens may straddle the reader's buffer") {
  for (std::size_t padding = 65400; padding < 65540; ++padding) {
    CHECK(hazards_in(std::string(padding, ' ') + kernel("/**/ red.shared::cta.add.f32 a;")) == 1);
  }
}

TEST_CASE("cuobjdump's listing of several modules is read") {
  const std::string banner = "\nFatbin ptx code:\n====\narch = sm_90\ncode version = [8,0]\n\n";
  const std::string module = kernel(".loc 1 2 3\nadd.f32 a,b,c;");
  const Report report =
      audit_text(banner + module + ".file 1 \"a.cu\"" + banner + module + ".file 1 \"b.cu\"");
  REQUIRE(report.findings.size() == 2);
  CHECK(report.findings.begin()->first.file == "a.cu");
  CHECK(report.findings.rbegin()->first.file == "b.cu");
}

TEST_CASE("other files are refused") {
  for (const std::string& text :
       std::vector<std::string>{"", "// only a comment", "add.f32 a,b,c;", "\177ELF\2\1\1",
                                "__global__ void k() {}", "Fatbin elf code:\narch = sm_90\n",
                                ".version 8.0\nhello", std::string(100, '\0'), "\xFF\xFE."}) {
    CAPTURE(text);
    CHECK(error_of(text).find("not PTX") != std::string::npos);
  }
}

TEST_CASE("a file that is cut short is never called clean") {
  const std::string text = kernel("/* note */ add.rn.f32 a,b,c;");
  for (std::size_t size = text.find(".entry") + 1; size <= text.rfind('}'); ++size) {
    CAPTURE(size);
    CHECK(error_of(text.substr(0, size)).find("damaged PTX") != std::string::npos);
  }
}

TEST_CASE("damaged PTX gives a report or an error that names the file") {
  const std::string text =
      kernel(
          ".loc 1 2 3 // a.h:2:3 @[ a.cu:4:5 ]\n@!p add.f32 a,b,c; call (r), f, (a);\n"
          ".loc 1 7 8, function_name n, inlined_at 1 2 3\n{ mul.f16 a,b,c; }") +
      ".file 1 \"a\\303\\251.cu\", 0, 0\n.section .debug_str { .b8 0 }\n";
  std::mt19937 random(5);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string damaged = text;
    for (int edit = 0; edit < 3; ++edit) {
      const std::string piece = text.substr(random() % text.size(), random() % 4);
      const std::size_t position = random() % damaged.size();
      damaged.replace(position, random() % 4, piece);
    }
    const std::string outcome = error_of(damaged);
    CHECK((outcome == "accepted" || outcome.starts_with("in.ptx:")));
  }
}

}  // namespace
}  // namespace samebrot::audit::test
