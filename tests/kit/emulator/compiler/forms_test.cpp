// Each form that has a translation, against the digest that a GPU gave.
#include <doctest/doctest.h>

#include <cstring>

#include "compiler/arithmetic.hpp"
#include "eager_compiler.hpp"
#include "machine/launch.hpp"
#include "probe.hpp"
#include "ptx/parser.hpp"

namespace samebrot::compiler::test {
namespace {

using isa::test::Columns, isa::test::recorded_samples;

Columns probe(const std::string& text, const isa::Operation& operation, const Columns& sources,
              std::initializer_list<unsigned> block_sizes, EagerCompiler& compiler) {
  machine::Memory memory;
  machine::Program program(memory, ptx::parse(text, "probe.ptx"));
  constexpr std::uint64_t column_bytes = recorded_samples * sizeof(std::uint64_t);
  Columns results;
  for (const unsigned threads : block_sizes) {
    Columns all(operation.results.size(), std::vector<std::uint64_t>(recorded_samples));
    const std::array parameters{memory.allocate((all.size() + sources.size()) * column_bytes,
                                                machine::Allocation::Kind::device),
                                column_bytes};
    const auto column = [&](std::size_t index) {
      return machine::pointer_to(parameters[0] + index * column_bytes);
    };
    for (std::size_t index = 0; index < sources.size(); ++index)
      std::memcpy(column(all.size() + index), sources[index].data(), column_bytes);
    machine::Launch launch{{static_cast<unsigned>(recorded_samples) / threads, 1, 1},
                           {threads, 1, 1},
                           0,
                           std::as_bytes(std::span(parameters))};
    launch.compiler = &compiler;
    REQUIRE(machine::Processor(1).complete(memory, *program.find_kernel("probe"), launch).message ==
            "");
    for (std::size_t index = 0; index < all.size(); ++index)
      std::memcpy(all[index].data(), column(index), column_bytes);
    CHECK((results.empty() || results == all));
    results = all;
  }
  return results;
}

// One sample in doubt sends its whole warp to the interpreter, so each also has a warp to itself.
TEST_CASE("every translated form gives the GPU's bits, as a vector and as one number for a warp") {
  unsigned translated = 0;
  for (const isa::test::RecordedForm& form : isa::test::read_forms(SAMEBROT_GPU_DIGESTS)) {
    const ptx::Opcode& opcode = ptx::opcode_of(form.opcode);
    const isa::Operation operation =
        isa::find_operation(opcode, form.results, form.sources).value();
    if (!isa::has_form(opcode) ||
        translation_of(std::bit_cast<isa::Form>(operation.detail)) == nullptr)
      continue;
    ++translated;
    INFO(form.opcode, " ", form.results, " ", form.sources);
    const Columns sources = isa::test::make_sources(form.opcode, operation, recorded_samples);
    std::string text = isa::test::probe_ptx(form, operation);
    for (const Target target : targets()) {
      EagerCompiler compiler(target);
      compiler.learns = false;
      CHECK(isa::test::digest_of(probe(text, operation, sources, {32, 1}, compiler)) ==
            form.digest);
      CHECK(compiler.compilations == 1);
    }
    const std::string own_index = "%tid.x";
    text.replace(text.find(own_index), own_index.size(), "0");
    EagerCompiler compiler(targets().front());
    compiler.learns = false;
    CHECK(isa::test::digest_of(probe(text, operation, sources, {1}, compiler)) == form.digest);
  }
  CHECK(translated > 400);
}

}  // namespace
}  // namespace samebrot::compiler::test
