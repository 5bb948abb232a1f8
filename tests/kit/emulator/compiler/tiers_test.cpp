// When a kernel is compiled. That is counted in steps, and not in time.
#include <doctest/doctest.h>

#include "eager_compiler.hpp"
#include "rig.hpp"

namespace samebrot::compiler::test {
namespace {

unsigned compilations_of(const std::string& work, unsigned turns) {
  EagerCompiler compiler(targets().front());
  compiler.is_eager = false;
  const std::string body = "again: " + work + "add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, " +
                           std::to_string(turns) + "; @%p0 bra again; st.global.u32 [%own], %r1;";
  machine::test::Setup setup;
  const machine::test::Words expected = machine::test::words_after(body, setup);
  setup.compiler = &compiler;
  CHECK(machine::test::words_after(body, setup) == expected);
  return compiler.compilations;
}

TEST_CASE("a kernel is compiled once it is busy, and again if its guesses keep failing") {
  const std::string plain = "mad.lo.u32 %r1, %r1, 3, %t;";
  CHECK(compilations_of(plain, 10'000) == 0);
  CHECK(compilations_of(plain, 3'000'000) == 1);
  const std::string wraps = "add.u32 %r2, %t, 5; and.b32 %r2, %r2, 31; add.u32 %r1, %r1, %r2;";
  CHECK(compilations_of(wraps, 3'000'000) == 2);
}

}  // namespace
}  // namespace samebrot::compiler::test
