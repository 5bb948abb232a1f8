#include "clang_flags.hpp"

#include <algorithm>

#include "nvcc_macros.hpp"
#include "ptx_corrections.hpp"
#include "toolkit/shims.hpp"

namespace samebrot::clang_nvcc {
namespace {

struct DeviceFlags {
  std::string_view purpose;
  int first_clang, last_clang;
  std::string_view flags;
};

constexpr DeviceFlags kit_device_flags[] = {
#include "toolchains/kit/clang_device_flags.inc"
};

void add_kit_flags(Words& flags, std::string_view purpose, const Clang& clang) {
  for (const DeviceFlags& row : kit_device_flags) {
    const bool is_needed = row.first_clang <= clang.version && clang.version <= row.last_clang;
    if (row.purpose == purpose && is_needed) append(flags, split(row.flags, " "));
  }
}

void add_for_device(Words& flags, const Words& device_flags) {
  for (const std::string& flag : device_flags) append(flags, {"-Xarch_device", flag});
}

// Machine code for each that nvcc lists, and PTX of the newest generation.
Words every_code(const Toolkit& toolkit, bool majors_only) {
  Words codes;
  int lowest = 0;
  int newest = 0;
  for (const std::string& code :
       split(output_of({toolkit.program("nvcc"), "--list-gpu-code"}), "\r\n")) {
    const int number = number_after(code, "sm_");
    if (lowest == 0) lowest = number;
    if (number % 10 == 0) newest = std::max(newest, number);
    if (!majors_only || number % 10 == 0 || number == lowest) codes.push_back(code);
  }
  codes.push_back("compute_" + std::to_string(newest));
  return codes;
}

Words codes_of_architecture(const Toolkit& toolkit, const std::string& name) {
  if (name.starts_with("all")) return every_code(toolkit, name == "all-major");
  if (name.starts_with("sm_")) return {"compute_" + name.substr(3)};
  if (name != "native") return {name};
  Words codes = split(output_of({toolkit.program("__nvcc_device_query")}), ", \r\n");
  if (codes.empty()) throw InputError("-arch=native needs a GPU in this machine: name an sm_NN");
  for (std::string& code : codes) code.insert(0, "sm_");
  return codes;
}

}  // namespace

Words toolkit_flags(const Toolkit& toolkit, const Clang& clang, bool is_cuda) {
  Words flags;
  const Path headers = toolkit.headers();
  if (headers != "/usr/include") flags.push_back("-isystem" + path_to_utf8(headers));
  if (std::filesystem::exists(headers / "cccl")) {
    flags.push_back("-isystem" + path_to_utf8(headers / "cccl"));
  }
  if (clang.emulates_tls) append(flags, {"-Xarch_host", "-femulated-tls"});
  if (!is_cuda) return flags;

  const Path shims = find_shims();
  append(flags, {"--cuda-path=" + path_to_utf8(toolkit.root()), "-Wno-unknown-cuda-version",
                 "-D_ALLOW_UNSUPPORTED_LIBCPP", "-I" + path_to_utf8(shims / "clang")});
  if (std::filesystem::exists(toolkit.root() / "conda-meta")) {
    flags.push_back("-B" + path_to_utf8(toolkit.root() / "bin"));
  }
  if (clang.targets_mingw()) flags.push_back("-I" + path_to_utf8(shims / "mingw"));
  return flags;
}

Words architecture_flags(const Toolkit& toolkit, const DeviceRequest& device) {
  Words codes = device.codes;
  // With -code, a virtual -arch only says what to compile from.
  if (!device.architecture.empty() &&
      (codes.empty() || !device.architecture.starts_with("compute_"))) {
    append(codes, codes_of_architecture(toolkit, device.architecture));
  }
  Words flags;
  const auto add = [&](const std::string& flag) {
    if (!has_word(flags, flag)) flags.push_back(flag);
  };
  for (const std::string& code : codes) {
    if (!starts_with_any(code, {"sm_", "compute_", "lto_"})) {
      throw InputError("'" + code + "' is no GPU architecture: write it as sm_80 or compute_80");
    }
    const std::string real = "sm" + code.substr(code.find('_'));
    add("--cuda-gpu-arch=" + real);
    if (code.starts_with("compute_")) add("--cuda-include-ptx=" + real);
  }
  return flags;
}

Words source_flags(const Request& request, bool is_cuda) {
  // nvcc and GCC let these pass, or know warnings that clang does not.
  Words flags = {"-Qunused-arguments", "-Wno-unknown-warning-option", "-Wno-error=c++11-narrowing",
                 "-Wno-error=register", "-Wno-reserved-user-defined-literal"};
  // Neither warns of a `#pragma unroll` that fails, or of `x / RAND_MAX`, which -Werror would stop.
  append(flags, {"-Wno-pass-failed", "-Wno-implicit-const-int-float-conversion"});
  // Nor does nvcc warn of `#pragma unroll(4)`.
  flags.emplace_back("-Wno-cuda-compat");
  // Otherwise an error of ptxas comes with a request for a bug report.
  flags.emplace_back("-fno-crash-diagnostics");
  if (request.keeps_files) flags.emplace_back("-save-temps");
  append(flags, request.compile);
  append(flags, request.general);
  for (const std::string& flag : request.host) {
    if (is_cuda) flags.emplace_back("-Xarch_host");
    flags.push_back(flag);
  }
  return flags;
}

Words old_c_flags() {
  return {
#include "toolchains/preflight/old_c_flags.inc"
  };
}

Words kernel_flags(const DeviceRequest& device, const Clang& clang) {
  Words flags;
  const bool is_optimised = !device.is_debug || device.optimises_debug;
  add_for_device(flags, {is_optimised ? "-O3" : "-O0"});
  if (device.is_debug) flags.emplace_back("-D__CUDACC_DEBUG__");
  // ptxas rejects the full debug information of older clangs.
  if (!is_optimised && clang.version >= 22) {
    add_for_device(flags, {"-g"});
  } else if (device.is_debug || device.has_line_tables) {
    add_for_device(flags, {"-gline-tables-only"});
  }
  if (device.is_relocatable) flags.emplace_back("-fgpu-rdc");

  if (!device.contracts) {
    add_for_device(flags, {"-ffp-contract=off"});
    add_kit_flags(flags, "unfused", clang);
  }
  if (device.flushes_subnormals) flags.emplace_back("-fgpu-flush-denormals-to-zero");
  if (device.is_fast_math) flags.emplace_back("-fgpu-approx-transcendentals");
  if (!device.has_precise_division) {
    append(flags,
           {"-mllvm", device.is_fast_math ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=1"});
  }
  if (device.has_precise_sqrt) {
    add_kit_flags(flags, "precise_sqrt", clang);
  } else {
    append(flags, {"-mllvm", "-nvptx-prec-sqrtf32=0"});
  }
  for (const std::string& option : device.ptxas) append(flags, {"-Xcuda-ptxas", option});
  return flags;
}

void complete_cuda_command(const Toolkit& toolkit, const Clang& clang, Words& command) {
  if (has_word(command, "-fgpu-rdc")) command.emplace_back("-D__CUDACC_RDC__");
  append(command, ptx_correction_flags(toolkit, clang, command));
  add_nvcc_macros(toolkit, clang, command);
  // nvcc's host compiler never sees nvcc's own pragmas, and so never warns of them.
  command.emplace_back("-Wno-unknown-pragmas");
  // nvcc keeps the work of a function that ends without its `return`, which clang would drop.
  command.emplace_back("-fno-strict-return");
  // Threads pass unset values to a shuffle, as in cg::invoke_one_broadcast. clang would take it
  // that no thread comes that way.
  append(command, {"-Xclang", "-no-enable-noundef-analysis"});
  // clang 22 knows these architectures, but asks for a PTX version that does not.
  const bool needs_ptx_9 = std::any_of(command.begin(), command.end(), [](const std::string& word) {
    return starts_with_any(word, {"--cuda-gpu-arch=", "--offload-arch="}) &&
           (word.find("sm_88") != std::string::npos || word.find("sm_110") != std::string::npos);
  });
  if (needs_ptx_9) command.emplace_back("--cuda-feature=+ptx90");
}

}  // namespace samebrot::clang_nvcc
