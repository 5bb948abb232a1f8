// An H200 gave a wrong sum for each form that is refused here, and the right one for the others,
// with ptxas 12.4 and 13.0.
#include <doctest/doctest.h>

#include <string>

#include "ptxas/rewrite.hpp"
#include "rig.hpp"

namespace samebrot::ptxas {
namespace {

// `operand` makes %r0 from the 64 bits in %rd0, and `add` adds that somewhere.
bool is_refused(const std::string& operand, const std::string& add) {
  machine::test::Setup setup{.words = 64};
  setup.edit = [](ptx::Function& kernel) { rewrite(kernel, {}, Guess::as_written); };
  const machine::Outcome outcome =
      machine::test::run(
          ".shared .align 4 .b8 cell[4]; .local .align 4 .b8 slot[4]; .reg .b16 %h<4>;"
          "ld.global.b64 %rd0, [%array];" +
              operand + add,
          setup)
          .outcome;
  if (outcome.kind == machine::Outcome::Kind::done) return false;
  CHECK(outcome.kind == machine::Outcome::Kind::unsupported);
  CHECK(outcome.message.find("ptxas miscompiles") != std::string::npos);
  return true;
}

constexpr auto low_word = "cvt.u32.u64 %r0, %rd0;";
constexpr auto add_to_cell = "atom.shared.add.noftz.f16x2 %r3, [cell], %r0;";

TEST_CASE("a pair of halves that is cut from 64 bits is not added to shared memory") {
  for (const std::string operand :
       {low_word, "cvt.s32.s64 %r0, %rd0;", "cvt.u32.u32 %r0, %rd0;", "mov.b64 {%r0, %r1}, %rd0;",
        "mov.b64 {%r1, %r0}, %rd0;", "shr.u64 %rd1, %rd0, 16; cvt.u32.u64 %r0, %rd1;",
        "mov.b64 {%r1, %r2}, %rd0; mov.b32 %r0, %r1;",
        "mov.b64 {%r1, %r2}, %rd0; add.u32 %r0, %r1, 0;",
        "mov.b64 {%r1, %r2}, %rd0; or.b32 %r0, %r1, 0;",
        "mov.b64 {%r1, %r2}, %rd0; and.b32 %r0, %r1, -1;",
        "mov.b64 {%r1, %r2}, %rd0; st.local.b32 [slot], %r1; ld.local.b32 %r0, [slot];"}) {
    CHECK_MESSAGE(is_refused(operand, add_to_cell), operand);
  }
  CHECK(is_refused(low_word, "red.shared.add.noftz.bf16x2 [cell], %r0;"));
  CHECK(is_refused(low_word, "cvta.shared.u64 %rd1, cell; red.add.noftz.f16x2 [%rd1], %r0;"));
}

TEST_CASE("other pairs are, and so is that one in global memory") {
  for (const std::string operand :
       {"ld.global.b32 %r0, [%array];", "ld.global.v2.b32 {%r0, %r1}, [%array];",
        "cvt.sat.u32.u64 %r0, %rd0;", "cvt.u32.u64 %r0, %array;",
        "mov.b64 %rd1, 0x1234567844004200; cvt.u32.u64 %r0, %rd1;",
        "mov.b64 %rd1, {%t, %b}; cvt.u32.u64 %r0, %rd1;",
        "ld.global.b16 %h0, [%array]; cvt.u32.u16 %r0, %h0;",
        "mov.b64 {%h0, %h1, %h2, %h3}, %rd0; mov.b32 %r0, {%h0, %h1};",
        "mov.b64 {%r1, %r2}, %rd0; neg.f16x2 %r0, %r1;",
        "mov.b64 {%r1, %r2}, %rd0; xor.b32 %r0, %r1, 0x80008000;"}) {
    CHECK_MESSAGE(!is_refused(operand, add_to_cell), operand);
  }
  CHECK(!is_refused(low_word, "atom.global.add.noftz.f16x2 %r3, [%own], %r0;"));
  CHECK(!is_refused(low_word, "atom.add.noftz.f16x2 %r3, [%own], %r0;"));
}

}  // namespace
}  // namespace samebrot::ptxas
