#include "device/footprint.hpp"

#include <algorithm>
#include <sstream>

#include "base/strings.hpp"
#include "device/card.hpp"
#include "device/stop.hpp"
#include "ptx/symbol.hpp"
#include "toolkit/search.hpp"

namespace samebrot::device {
namespace {

std::vector<std::filesystem::path> find_assemblers() {
  const auto in = [](std::vector<std::filesystem::path> toolkits) {
    for (std::filesystem::path& toolkit : toolkits) toolkit /= "bin";
    return toolkits;
  };
  std::vector<std::filesystem::path> programs = in(own_toolkits());
  for (std::filesystem::path& program : programs) program /= "ptxas";
  std::ranges::copy(programs_on_path("ptxas", in(installed_toolkits())),
                    std::back_inserter(programs));
  return programs;
}

// ptxas takes a second to read a large module. It refuses the rest if that names a kernel which is
// gone, or if a brace in a comment has misled this.
std::string without_other_kernels(std::string_view text, const std::string& kernel) {
  constexpr std::string_view entry = ".entry ";
  std::string kept;
  for (std::size_t start = 0; (start = text.find(entry)) != text.npos;) {
    std::size_t end = start;
    for (int depth = 0; end < text.size() && (text[end] != '}' || --depth != 0); ++end)
      depth += text[end] == '{' ? 1 : 0;
    const bool is_wanted = text.substr(start + entry.size()).starts_with(kernel);
    kept += text.substr(0, is_wanted ? end + 1 : text.rfind('\n', start) + 1);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return kept.append(text);
}

}  // namespace

Footprint footprint_in(std::span<const fatbin::Cubin> cubins, const machine::Kernel& kernel) {
  Footprint footprint;
  std::optional<fatbin::Usage> linked;
  for (const std::string& function : kernel.functions) {
    std::uint32_t& frame_bytes = footprint.frame_bytes.emplace_back();
    for (const fatbin::Cubin& cubin : cubins) {
      const fatbin::Usage* usage = cubin.find(kernel.symbol, function);
      if (usage == nullptr) continue;
      frame_bytes = std::max(frame_bytes, usage->frame_bytes);
      footprint.registers = std::max(footprint.registers, usage->registers);
      footprint.barriers = std::max(footprint.barriers, usage->barriers);
      if (function == kernel.symbol && usage->stack_bytes) linked = *usage;
    }
  }
  if (linked) footprint.registers = linked->registers;
  footprint.stack_bytes = static_cast<std::uint32_t>(
      linked ? linked->stack_bytes.value_or(0)
             : machine::deepest_stack(kernel, footprint.frame_bytes).value_or(0));
  return footprint;
}

fatbin::Cubin assemble(const fatbin::Image& ptx, const std::string& kernel, bool to_be_linked) {
  std::vector<std::string> command{"ptxas", "--gpu-name=sm_" + std::to_string(architecture)};
  if (ptx.suffix != 0) command.back() += ptx.suffix;
  std::istringstream recorded{std::string(ptx.options)};
  for (std::string word; recorded >> word;) {
    if (word != "--compile-only") command.push_back(word);
  }
  command.push_back(to_be_linked ? "--compile-only" : "--entry=" + kernel);
  static const auto& assemblers = *new std::vector(find_assemblers());
  const std::string text = fatbin::ptx_text(ptx);
  for (const std::filesystem::path& assembler : assemblers) {
    command.front() = path_to_utf8(assembler);
    std::string elf = to_be_linked ? "" : run_ptxas(command, without_other_kernels(text, kernel));
    if (elf.empty()) elf = run_ptxas(command, text);
    if (!elf.empty()) return fatbin::read_cubin(elf);
  }
  stop(Cause::bad_build,
       "the emulator needs the registers and stack that " + ptx::readable_name(kernel) +
           " takes on an H100. The program holds no machine code for that GPU, and no ptxas was "
           "found that compiles its PTX. Put the toolkit's on PATH, or build for sm_90 too:\n"
           "  nvcc:  -arch=sm_90, or -gencode arch=compute_90,code=[sm_90,compute_90]\n"
           "  clang: --cuda-gpu-arch=sm_90 --cuda-include-ptx=all\n"
           "  CMake: add 90 to CMAKE_CUDA_ARCHITECTURES");
}

}  // namespace samebrot::device
