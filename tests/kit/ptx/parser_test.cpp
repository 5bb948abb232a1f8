// Statements keep all that their text says, and bad text gets an error.
#include "ptx/parser.hpp"

#include <doctest/doctest.h>

#include <random>

#include "samebrot/error.hpp"

namespace samebrot::ptx {
namespace {

const std::string start = ".version 8.0\n.target sm_90a, debug\n.address_size 64\n";
const std::string sample = start + R"(
.global .attribute(.managed) .align 4 .s32 rows[][3] = {{1}, {2, -3}};
.global .u8 bytes[2] = {0xFF00(generic(rows)+4), 0xFF00(0x1234)};
.alias other, k;
.visible .entry k(.param .u64 .ptr .global .align 16 p) .maxntid 128, 1, 1 {
  .reg .b32 %r<5>;
  { .reg.pred q; @!q shfl.sync.up.b32 %r1|q, %r2, 1, 0, -1; }
again: ld.shared::cta.v2.b32 {%r1, _}, [rows+-4];
list: .branchtargets again, L<2>;
  call (%r1), f, (%r2, 3);
  tex.2d.v4.f32.f32 {a, b, c, d}, [t, {x, y}];
})";

Operand operand(const std::string& text) {
  const auto modules = parse(start + ".func f { op " + text + "; }", "in");
  return modules.at(0).functions.at(0).instructions.at(0).operands.at(0);
}

TEST_CASE("numbers, offsets and constant expressions") {
  const std::vector<std::pair<std::string, std::int64_t>> cases{{"-1", -1},
                                                                {"010", 8},
                                                                {"0b11U", 3},
                                                                {"1+2*3<<1", 14},
                                                                {"-8>>1", -4},
                                                                {"!0+1", 2},
                                                                {"(.u64)-1<0?5:6", 6},
                                                                {"WARP_SZ", 32},
                                                                {"a+4", 4},
                                                                {"[a-4+1]", -3},
                                                                {"[123]", 123},
                                                                {"-0f3F800000", 0xBF800000},
                                                                {"5e-1", 0x3FE0000000000000}};
  for (const auto& each : cases) {
    CAPTURE(each.first);
    CHECK(static_cast<std::int64_t>(operand(each.first).bits) == each.second);
  }
}

TEST_CASE("declarations") {
  const Module module = parse(sample, "in").at(0);
  CHECK(module.target == "sm_90a");
  CHECK(module.aliases.at(0).target == "k");
  const Variable &rows = module.variables.at(0), &bytes = module.variables.at(1);
  CHECK((rows.managed && rows.elements == 6 && rows.alignment == 4));
  CHECK(rows.initial.at(3).value.bits == 2);
  const InitialValue& address = bytes.initial.at(0);
  CHECK((address.generic && address.mask == 0xFF00 && address.value.bits == 4));
  CHECK(bytes.initial.at(1).value.bits == 0x12);
}

TEST_CASE("functions") {
  const Function kernel = parse(sample, "in").at(0).functions.at(0);
  CHECK((kernel.parameters.at(0).space == Space::param && kernel.parameters[0].alignment == 0));
  CHECK(kernel.tuning.at(0).values.size() == 3);
  CHECK(kernel.scopes.at(1).variables.at(0).type == "pred");
  CHECK(kernel.scopes[0].labels.at(0).instruction == 1);
  CHECK(kernel.scopes[0].labels.at(1).targets.at(2) == "L1");
  const auto& code = kernel.instructions;
  REQUIRE(code.size() == 4);
  CHECK((code[0].scope == 1 && code[0].guard.value_or(Operand()).negated));
  CHECK(code[0].operands.at(0).kind == Operand::Kind::pair);
  CHECK(code[1].operands.at(1).bits == std::uint64_t{0} - 4);
  CHECK(code[2].operands.at(2).kind == Operand::Kind::list);
  CHECK(code[3].operands.at(1).items.at(0).items.at(1).name == "y");
}

TEST_CASE("what would crash or fill memory is refused") {
  CHECK_THROWS_AS(operand("1/0"), InputError);
  CHECK_THROWS_AS(operand(std::string(100000, '(')), InputError);
  CHECK_THROWS_AS(parse(start + ".global .u8 a[2][4000000000] = {{1},{2}};", "in"), InputError);
  CHECK_THROWS_AS(parse(start + ".func f { t: .branchtargets L<4000000000>; }", "in"), InputError);
}

TEST_CASE("mutations give statements or an error that names the input") {
  std::mt19937 random(7);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = sample;
    const std::string piece = sample.substr(random() % sample.size(), 3);
    const std::size_t position = random() % text.size();
    text.replace(position, random() % 4, piece);
    try {
      CHECK_FALSE(parse(text, "in").empty());
    } catch (const InputError& error) {
      CHECK(std::string_view(error.what()).starts_with("in:"));
    }
  }
}

}  // namespace
}  // namespace samebrot::ptx
