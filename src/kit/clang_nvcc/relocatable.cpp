#include "relocatable.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/cxx_tokens.hpp"
#include "object_code.hpp"
#include "remedies.hpp"
#include "stand_ins.hpp"
#include "toolkit/shims.hpp"

namespace samebrot::clang_nvcc {
namespace {

// clang generates no code for a linkage block until it has read all of it.
std::string in_one_block(std::string_view source) {
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  return "#ifdef __CUDA_ARCH__\nextern \"C++\" {\n#endif\n#line 1\n" + std::string(source) +
         "\n\n#ifdef __CUDA_ARCH__\n}\n#endif\n";
}

// As a C string that holds the inside of an assembler's string.
std::string escaped_twice(const std::string& path) {
  std::string text;
  for (const char letter : path) {
    std::array<char, 8> octal{};
    std::snprintf(octal.data(), octal.size(), "\\\\%03o", static_cast<unsigned char>(letter));
    const bool is_plain = is_cxx_letter(letter) || is_cxx_digit(letter) || letter == '/';
    text += is_plain && letter > 0 ? std::string(1, letter) : octal.data();
  }
  return '"' + text + '"';
}

// The driver makes a fatbin, with its PTX, only of code that it does not know to be relocatable.
// That goes to `fatbin`, from where the shim embeds it.
Words flags_for_nvlink(const Clang& clang, const std::string& fatbin) {
  if (clang.version < 22) return {"--no-offload-new-driver"};
  const Path shim = find_shims() / "clang/samebrot_shim/relocatable_module.h";
  Words flags = {"-fno-gpu-rdc", "-Xclang", "-fgpu-rdc", "-Xcuda-ptxas", "-c"};
  append(flags, {"-Xcuda-fatbinary", "--create=" + fatbin, "-include", path_to_utf8(shim),
                 "-DSAMEBROT_FATBIN_FILE=" + escaped_twice(fatbin)});
  // Until clang 24 has only this driver, a build of clang may prefer the other.
  if (clang.version < 24) flags.emplace_back("--offload-new-driver");
  return flags;
}

class ScratchFile {
 public:
  explicit ScratchFile(Path path) : path_(std::move(path)) {}
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
  }

  [[nodiscard]] std::string name() const { return path_to_utf8(path_); }

 private:
  Path path_;
};

}  // namespace

bool makes_relocatable_object(const Words& command) {
  // Whoever names that driver wants its own format, for clang's linker wrapper.
  return has_word(command, "-fgpu-rdc") && has_word(command, "-c") &&
         !has_word(command, "--cuda-device-only") && !has_word(command, "--offload-new-driver");
}

void compile_relocatable(Session& session, const Clang& clang, Words command,
                         const std::string& source, const std::string& output) {
  const Path object = path_from_utf8(output);
  const bool is_stream = std::filesystem::is_other(object);
  // Beside the object, since ccache knows a command again only if it has the same paths.
  const ScratchFile fatbin(is_stream ? session.temporary("fatbin")
                                     : path_from_utf8(output + ".clang-nvcc.fatbin"));
  // From 4.5 on, CMake asks for no PTX in relocatable code, though the emulator needs it.
  const auto leaves_ptx_out = [](const std::string& word) {
    return word.starts_with("--no-cuda-include-ptx=");
  };
  command.insert(std::ranges::find_if(command, leaves_ptx_out), "--cuda-include-ptx=all");
  append(command, flags_for_nvlink(clang, fatbin.name()));
  command.emplace_back("-fno-lto");  // It would hide the fatbin in LLVM's bitcode.
  run_with_remedies(session, clang.program, source, command);
  if (session.is_dry || is_stream) return;
  if (clang.needs(Rewrite::static_variable) && may_miss_a_static_variable(read_file(object))) {
    stand_in(session, source, in_one_block(text_for(source, command)), command);
    command.emplace_back("-w");
    run_with_remedies(session, clang.program, source, command);
  }
  if (clang.needs(Rewrite::module_name)) name_module_uniquely(object);
}

}  // namespace samebrot::clang_nvcc
