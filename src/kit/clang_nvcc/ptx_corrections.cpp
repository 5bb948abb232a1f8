#include "ptx_corrections.hpp"

#include <algorithm>

#include "base/cxx_tokens.hpp"

namespace samebrot::clang_nvcc {
namespace {

constexpr const char* for_clang = "--clang-nvcc-clang";

// clang declares another file's kernel as a plain function, which nvlink refuses. It also lists
// what the host takes from other files, and the functions in that list are kernels.
void declare_kernels(std::string& ptx) {
  const std::size_t list = ptx.find('{', ptx.find(" __clang_gpu_used_external["));
  if (list == ptx.npos) return;
  constexpr std::string_view function = ".extern .func ";
  for (const std::string& name : split(ptx.substr(list, ptx.find('}', list) - list), "{, ")) {
    const std::string declaration = std::string(function) + name;
    for (std::size_t at = 0; (at = ptx.find(declaration, at)) != ptx.npos; ++at) {
      if (ptx.find_first_of("(\r\n", at) == at + declaration.size())
        ptx.replace(at, function.size(), ".extern .entry ");
    }
  }
}

// `statement` runs from its predicate or opcode to its semicolon. The result stays on its lines.
std::string with_pair_repacked(std::string statement) {
  const std::size_t comma = statement.find(',', statement.find(']'));
  if (comma == statement.npos) return statement;
  const std::size_t length = statement.find_first_of(",;", comma + 1) - comma - 1;
  const std::string pair(trim(std::string_view(statement).substr(comma + 1, length)));
  if (pair.empty() || is_cxx_digit(pair.front())) return statement;
  statement.replace(statement.find(pair, comma), pair.size(), "%repacked");
  return "{ .reg .b16 %low, %high; .reg .b32 %repacked; mov.b32 {%low, %high}, " + pair +
         "; mov.b32 %repacked, {%low, %high}; " + statement + " }";
}

// ptxas miscompiles an atomic add of two halves to shared memory if they are cut from a 64-bit
// register, which is how clang holds a float2. A pair that was put together anew is safe.
void repack_atomic_pairs(std::string& ptx) {
  constexpr std::string_view before_a_word = " \t\n{};/";
  const auto word_start = [&](std::size_t at) { return ptx.find_last_of(before_a_word, at) + 1; };
  for (std::size_t at = 0; (at = ptx.find("f16x2", at)) != ptx.npos; ++at) {
    std::size_t start = word_start(at);
    const std::string opcode = ptx.substr(start, ptx.find_first_of(" \t\n[", at) - start);
    // Vectors of pairs exist only for global memory.
    if (!starts_with_any(opcode, {"atom.", "red."}) || opcode.find(".global") != opcode.npos ||
        opcode.find(".v") != opcode.npos)
      continue;
    const std::size_t guard = word_start(ptx.find_last_not_of(" \t\n", start - 1));
    if (ptx[guard] == '@') start = guard;
    const std::size_t length = ptx.find(';', at) + 1 - start;
    const std::string statement = with_pair_repacked(ptx.substr(start, length));
    ptx.replace(start, length, statement);
    at = start + statement.size();
  }
}

}  // namespace

Words ptx_correction_flags(const Toolkit& toolkit, const Clang& clang, const Words& command) {
  std::string ptxas = flag_value(command, "--ptxas-path");
  if (ptxas.empty()) ptxas = toolkit.program("ptxas");
  return {"--start-no-unused-arguments",
          "--ptxas-path=" + path_to_utf8(own_program()),
          "-Xcuda-ptxas",
          as_ptxas + ('=' + ptxas),
          "-Xcuda-ptxas",
          for_clang + ('=' + std::to_string(clang.version)),
          "--end-no-unused-arguments"};
}

void correct_and_assemble(const Session& session, Words arguments) {
  Words command = {flag_value(arguments, as_ptxas)};
  const Rewrites rewrites = rewrites_for(std::stoi(flag_value(arguments, for_clang)));
  std::erase_if(arguments, [](const std::string& word) {
    return starts_with_any(word, {as_ptxas, for_clang});
  });
  for (const std::string& word : arguments) {
    if (!word.starts_with('-') && word.ends_with(".s")) correct_ptx(path_from_utf8(word), rewrites);
  }
  append(command, arguments);
  session.run(command);
}

void correct_ptx(const Path& file, const Rewrites& rewrites) {
  const std::string original = read_file(file);
  std::string ptx = original;
  if (rewrites.contains(Rewrite::kernel_declaration)) declare_kernels(ptx);
  if (rewrites.contains(Rewrite::atomic_pair)) repack_atomic_pairs(ptx);
  if (ptx != original) write_file(file, ptx);
}

}  // namespace samebrot::clang_nvcc
