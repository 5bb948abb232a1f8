#include "ptx_corrections.hpp"

#include <algorithm>
#include <utility>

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

// A statement's tokens, from its predicate or opcode to its semicolon.
using Statement = std::span<const std::string_view>;

bool adds_pair_to_shared(Statement statement) {
  const auto has = [&](std::string_view word) { return std::ranges::count(statement, word) > 0; };
  return (has("atom") || has("red")) && (has("f16x2") || has("bf16x2")) && !has("global");
}

// The register after the address, or nothing.
std::string_view operand_of(Statement statement) {
  const auto bracket = std::ranges::find(statement, "]");
  if (statement.end() - bracket < 4 || is_cxx_digit(bracket[2].front())) return {};
  const auto end = std::find_if(bracket + 2, statement.end(), [](std::string_view token) {
    return token == "," || token == ";";
  });
  return {&bracket[2].front(), &end[-1].back() + 1};
}

// ptxas miscompiles an atomic add of two halves to shared memory if they are cut from a 64-bit
// register, which is how clang holds a float2. A pair that was put together anew is safe.
std::string with_pairs_repacked(const std::string& ptx) {
  if (ptx.find("f16x2") == ptx.npos) return ptx;
  const std::vector<std::string_view> tokens = cxx_tokens_of(ptx);
  std::string result;
  const char* copied = ptx.data();
  auto start = tokens.end();
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    const bool is_guarded = start != tokens.end() && *start == "@";
    if (*token == "@" || (!is_guarded && is_one_of(*token, {"atom", "red"}))) start = token;
    // Vectors of pairs stand in braces, and exist only for global memory.
    if (*token == "{") start = tokens.end();
    if (*token != ";" || start == tokens.end()) continue;
    const Statement statement(std::exchange(start, tokens.end()), token + 1);
    const std::string_view pair = adds_pair_to_shared(statement) ? operand_of(statement) : "";
    if (pair.empty()) continue;
    result.append(copied, &statement.front().front());
    result.append("{ .reg .b16 %low, %high; .reg .b32 %repacked; mov.b32 {%low, %high}, ");
    result.append(pair).append("; mov.b32 %repacked, {%low, %high}; ");
    result.append(&statement.front().front(), &pair.front()).append("%repacked");
    copied = &token->back() + 1;
    result.append(&pair.back() + 1, copied).append(" }");
  }
  return result.append(copied, ptx.data() + ptx.size());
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
  if (rewrites.contains(Rewrite::atomic_pair)) ptx = with_pairs_repacked(ptx);
  if (ptx != original) write_file(file, ptx);
}

}  // namespace samebrot::clang_nvcc
