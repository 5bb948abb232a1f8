// record_isa FORMS [SAMPLES]: runs each listed form on the GPU, and prints the list with the GPU's
// digests. The first operands on which the emulator differs go to standard error. To add a form,
// put its opcode and operand counts in gpu_digests.txt, and replace that file with this output.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <stdexcept>

#include "gpu.hpp"
#include "probe.hpp"

namespace samebrot::isa::test {
namespace {

Columns results_on_gpu(const std::string& ptx, std::size_t result_count, const Columns& sources) {
  const std::size_t count = sources.front().size();
  std::vector<std::uint64_t> memory(result_count * count);
  for (const auto& column : sources) memory.insert(memory.end(), column.begin(), column.end());
  const auto blocks = static_cast<std::uint32_t>(count / warp_size);
  run_on_gpu(ptx, {"probe", {blocks, 1, 1}, {warp_size, 1, 1}, 0, count * sizeof(std::uint64_t)},
             std::as_writable_bytes(std::span(memory)));
  Columns results;
  for (std::size_t index = 0; index < result_count; ++index) {
    results.emplace_back(&memory[index * count], &memory[(index + 1) * count]);
  }
  return results;
}

std::vector<std::uint64_t> row(const Columns& columns, std::size_t sample) {
  std::vector<std::uint64_t> values;
  for (const auto& column : columns) values.push_back(column[sample]);
  return values;
}

void print_differences(const std::string& opcode, const Columns& sources, const Columns& gpu,
                       const Columns& emulated) {
  std::size_t differences = 0;
  for (std::size_t sample = 0; sample < gpu.front().size(); ++sample) {
    if (row(gpu, sample) == row(emulated, sample) || ++differences > 4) continue;
    fmt::print(stderr, "{} of {:x}: GPU {:x}, emulator {:x}\n", opcode,
               fmt::join(row(sources, sample), " "), fmt::join(row(gpu, sample), " "),
               fmt::join(row(emulated, sample), " "));
  }
  fmt::print(stderr, "{}: {} samples differ\n", opcode, differences);
}

bool record(const std::vector<RecordedForm>& forms, std::size_t samples) {
  fmt::print("# Opcode, results, sources, digest of {} samples. By record_isa on {}.\n", samples,
             describe_gpu());
  bool all_agree = true;
  for (const RecordedForm& form : forms) {
    const std::optional<Operation> operation =
        find_operation(ptx::opcode_of(form.opcode), form.results, form.sources);
    if (!operation) throw std::runtime_error("the emulator does not know " + form.opcode);
    const Columns sources = make_sources(form.opcode, *operation, samples);
    const Columns emulated = emulate(*operation, sources);
    const Columns gpu = results_on_gpu(probe_ptx(form, *operation), emulated.size(), sources);
    fmt::print("{} {} {} {}\n", form.opcode, form.results, form.sources, digest_of(gpu));
    if (gpu == emulated) continue;
    all_agree = false;
    print_differences(form.opcode, sources, gpu, emulated);
  }
  return all_agree;
}

}  // namespace
}  // namespace samebrot::isa::test

int main(int argc, char** argv) try {
  namespace test = samebrot::isa::test;
  const std::size_t samples = argc == 3 ? std::stoul(argv[2]) : test::recorded_samples;
  if (argc < 2 || argc > 3 || samples == 0 || samples % samebrot::isa::warp_size != 0) {
    throw std::runtime_error("usage: record_isa FORMS [SAMPLES, a multiple of 32]");
  }
  return test::record(test::read_forms(argv[1]), samples) ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "record_isa: {}\n", error.what());
  return 2;
}
