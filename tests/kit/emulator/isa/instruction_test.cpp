#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cfenv>
#include <cstdlib>
#include <set>

#include "isa/scalar_kernels.hpp"
#include "isa/vector_sets.hpp"
#include "samples.hpp"

namespace samebrot::isa::test {
namespace {

using ptx::opcode_of;

Operation known(const std::string& opcode, unsigned sources) {
  const std::optional<Operation> operation = find_operation(opcode_of(opcode), 1, sources);
  REQUIRE_MESSAGE(operation.has_value(), opcode);
  return *operation;
}

std::vector<std::uint64_t> result_of(const std::string& opcode, const Columns& sources) {
  return emulate(known(opcode, static_cast<unsigned>(sources.size())), sources,
                 Manner::divergent)[0];
}

Columns samples_for(const std::string& opcode, unsigned sources) {
  return make_sources(opcode, known(opcode, sources), recorded_samples);
}

}  // namespace

TEST_CASE("every form gives the GPU's bits, with either set of kernels and under any mask") {
  const std::vector<RecordedForm> forms = read_forms(SAMEBROT_GPU_DIGESTS);
  REQUIRE(forms.size() > 2000);
  for (const RecordedForm& form : forms) {
    INFO(form.opcode, " ", form.results, " ", form.sources);
    const auto best = find_operation(opcode_of(form.opcode), form.results, form.sources);
    const auto baseline =
        find_operation(opcode_of(form.opcode), form.results, form.sources, baseline_set);
    REQUIRE(best.has_value());
    REQUIRE(baseline.has_value());
    const Columns sources = make_sources(form.opcode, *best, recorded_samples);
    for (const Manner manner : {Manner::whole, Manner::divergent, Manner::in_place}) {
      CHECK(digest_of(emulate(*best, sources, manner)) == form.digest);
      if (baseline->run == best->run) continue;
      CHECK(digest_of(emulate(*baseline, sources, manner)) == form.digest);
    }
  }
  CHECK(std::fegetround() == FE_TONEAREST);
}

TEST_CASE("an approximate instruction's vector kernel has its model's bits in every binade") {
  const std::uint64_t stride = std::getenv("SAMEBROT_EXHAUSTIVE") != nullptr ? 1 : 4099;
  for (const RecordedForm& form : read_forms(SAMEBROT_GPU_DIGESTS)) {
    const ptx::Opcode& opcode = opcode_of(form.opcode);
    if (!opcode.is_approximate() || opcode.type() != Type::f32) continue;
    const Operation operation = known(form.opcode, form.sources);
    alignas(64) std::array<std::array<std::uint32_t, warp_size>, 4> rows{};
    auto& [expected, found, last, dividends] = rows;
    constexpr std::int32_t row = sizeof found;
    const std::int32_t first_source = form.sources == 2 ? 3 * row : 2 * row;
    std::uint64_t differences = 0;
    for (std::uint64_t bits = 0; bits <= UINT32_MAX;) {
      for (unsigned lane = 0; lane < warp_size; ++lane, bits += stride) {
        last[lane] = static_cast<std::uint32_t>(bits);
        dividends[lane] = static_cast<std::uint32_t>(bits * 0x9e37'79b9'7f4a'7c15 >> 32);
      }
      auto* const base = reinterpret_cast<std::byte*>(&rows);
      run_model(base, {0, first_source, 2 * row}, ~Mask{0}, operation.detail, form.sources == 2);
      operation.run(base, {row, first_source, 2 * row}, ~Mask{0}, operation.detail);
      differences += found != expected ? 1 : 0;
    }
    CHECK_MESSAGE(differences == 0, form.opcode);
  }
}

TEST_CASE("every family has a recorded form") {
  std::set<std::string, std::less<>> recorded;
  for (const RecordedForm& form : read_forms(SAMEBROT_GPU_DIGESTS)) {
    recorded.insert(form.opcode.substr(0, form.opcode.find('.')));
  }
  for (const std::string_view family : ptx::declared_names()) {
    if (!computes(opcode_of(family).op)) continue;
    CHECK_MESSAGE(recorded.contains(family), std::string(family));
  }
}

// The next three need compute capability 10.0, so no digest covers them.
TEST_CASE("an f32x2 instruction is two f32 ones") {
  for (const std::string name : {"add", "sub", "mul", "fma"}) {
    for (const char* modifiers : {".rn", ".rz", ".rm", ".rp", ".rn.ftz", ".rm.ftz"}) {
      const std::string opcode = name + modifiers + ".f32";
      const Columns low = samples_for(opcode, name == "fma" ? 3 : 2);
      const Columns high(low.rbegin(), low.rend());
      Columns pairs;
      for (std::size_t index = 0; index < low.size(); ++index) {
        pairs.push_back(result_of("mov.b64", {low[index], high[index]}));
      }
      CHECK_MESSAGE(result_of(opcode + "x2", pairs) ==
                        result_of("mov.b64", {result_of(opcode, low), result_of(opcode, high)}),
                    opcode);
    }
  }
}

TEST_CASE("min and max of three are two of two") {
  const Columns sources = samples_for("fma.rn.f32", 3);
  Columns sizes;
  for (const auto& column : sources) sizes.push_back(result_of("abs.f32", {column}));
  for (const std::string name : {"min", "max", "min.NaN", "max.ftz", "max.ftz.NaN"}) {
    const std::string opcode = name + ".f32";
    const auto in_steps = [&](const Columns& all) {
      return result_of(opcode, {result_of(opcode, {all[0], all[1]}), all[2]});
    };
    CHECK_MESSAGE(result_of(opcode, sources) == in_steps(sources), opcode);
    CHECK_MESSAGE(result_of(name + ".abs.f32", sources) == in_steps(sizes), opcode);
  }
}

TEST_CASE("mixed precision converts to float first") {
  for (const std::string name : {"add", "sub.rm", "add.rz.sat", "fma.rn", "fma.rp.sat"}) {
    for (const char* type : {"f16", "bf16"}) {
      const unsigned count = name.starts_with("fma") ? 3 : 2;
      Columns mixed = samples_for(fmt::format("fma.rn.{}", type), 3);
      mixed.resize(count);
      mixed.back() = samples_for("fma.rn.f32", 3).back();
      Columns floats = mixed;
      for (unsigned index = 0; index + 1 < count; ++index) {
        floats[index] = result_of(fmt::format("cvt.f32.{}", type), {mixed[index]});
      }
      CHECK_MESSAGE(result_of(fmt::format("{}.f32.{}", name, type), mixed) ==
                        result_of(name + ".f32", floats),
                    name);
    }
  }
}

TEST_CASE("lop3 of the three standard inputs is its truth table") {
  Columns sources;
  for (const std::uint64_t input : {0xf0, 0xcc, 0xaa, 0})
    sources.emplace_back(256, input * 0x01010101);
  std::vector<std::uint64_t> expected;
  for (std::uint64_t table = 0; table < 256; ++table) {
    sources[3][table] = table;
    expected.push_back(table * 0x01010101);
  }
  CHECK(result_of("lop3.b32", sources) == expected);
}

TEST_CASE("what is not modelled is unknown") {
  for (const char* opcode : {"",
                             ".",
                             "add",
                             "add.",
                             "add..u32",
                             "frob.u32",
                             "add.u8",
                             "add.u32.u32",
                             "add.sat.u32",
                             "add.rn.rz.f32",
                             "add.ftz.ftz.f32",
                             "add.ftz.f64",
                             "add.rz.f16",
                             "mul.u32",
                             "mul.wide.u64",
                             "div.f32",
                             "div.approx.f64",
                             "fma.f32",
                             "fma.rn.oob.f16",
                             "setp.ltu.s32",
                             "setp.lt.b32",
                             "min.xorsign.f32",
                             "cvt.f32.f64",
                             "cvt.s32.f32",
                             "cvt.rs.f16x2.f32",
                             "cvt.rn.e4m3x2.f32",
                             "cvt.rn.satfinite.e2m1x2.f32",
                             "ex2.f32",
                             "shf.l.b32",
                             "ld.global.u32",
                             "add.u32.a.b.c.d.e.f.g.h.i.j.k.l"}) {
    for (unsigned sources = 0; sources < 6; ++sources) {
      CHECK_MESSAGE(!find_operation(opcode_of(opcode), 1, sources).has_value(),
                    std::string(opcode));
    }
  }
  CHECK(!find_operation(opcode_of("add.u32"), 1, 3).has_value());
  CHECK(!find_operation(opcode_of("add.u32"), 2, 2).has_value());
  CHECK(!find_operation(opcode_of("mov.b64"), 2, 2).has_value());
}

// A form that leaves its work to the vector kernels must have one.
TEST_CASE("a recorded form with other types is unknown or has a kernel") {
  std::set<std::tuple<std::string, unsigned, unsigned>> stems;
  for (const RecordedForm& form : read_forms(SAMEBROT_GPU_DIGESTS)) {
    stems.emplace(form.opcode.substr(0, form.opcode.rfind('.') + 1), form.results, form.sources);
  }
  for (const auto& [stem, results, sources] : stems) {
    for (const ptx::TypeFacts& type : ptx::type_facts) {
      const std::string opcode = stem + std::string(type.name);
      const std::optional<Operation> operation =
          find_operation(opcode_of(opcode), results, sources);
      if (operation) CHECK_MESSAGE((operation->run != nullptr), opcode);
    }
  }
}

}  // namespace samebrot::isa::test
