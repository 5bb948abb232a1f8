#include "expansion.hpp"

#include <algorithm>
#include <set>

#include "base/cxx_tokens.hpp"
#include "respelling.hpp"

namespace samebrot::clang_nvcc {
namespace {

constexpr std::string_view definition_start = "#define ";

// Without the source, and without what names an output or serves a later step.
Words preprocessor_flags(const Words& flags, const std::string& source) {
  Words kept;
  for (std::size_t at = 0; at < flags.size(); ++at) {
    if (is_one_of(flags[at],
                  {"-o", "-MF", "-MT", "-MQ", "-x", "-Xcuda-ptxas", "-Xcuda-fatbinary"})) {
      ++at;
    } else if (flags[at] != source && !flags[at].starts_with("-M") &&
               !is_one_of(flags[at], {"-c", "-S", "--cuda-host-only", "--cuda-device-only"})) {
      kept.push_back(flags[at]);
    }
  }
  return kept;
}

// clang prints one architecture after another.
void add_expansions(std::string_view output, std::vector<Expansion>& expansions) {
  constexpr std::string_view opening = "# 1 \"<built-in>\" 1";
  constexpr std::string_view closing = "\"<built-in>\" 2";
  for (std::size_t start = output.find(opening); start != output.npos;) {
    const std::size_t next = output.find(opening, start + 1);
    const std::string_view one = output.substr(start, next - start);
    const std::size_t middle = one.find('\n', one.rfind(closing)) + 1;
    std::string text(one.substr(middle));
    text.erase(text.rfind(" 2", text.find('\n')), 2);  // It would return from the prelude.
    expansions.push_back({std::string(one.substr(0, middle)), std::move(text)});
    start = next;
  }
}

std::string macro_of(const std::string& definition) {
  const std::size_t start = definition_start.size();
  return definition.substr(start, definition.find_first_of(" (\r", start) - start);
}

// Other macros must stay for `#pragma unroll`, but one that names itself would act a second time.
bool defines_recursive_macro(const std::string& line) {
  if (!line.starts_with(definition_start)) return false;
  const auto tokens = cxx_tokens_of(line);
  return std::count(tokens.begin() + 2, tokens.end(), macro_of(line)) > 1;
}

template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
  for (std::size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
    end = std::min(text.find('\n'), text.size());
    visit(std::string(text.substr(0, end)));
  }
}

std::string respelled_code(const Expansion& expansion, const Rewrites& rewrites) {
  std::string code;
  for_each_line(expansion.text, [&](const std::string& line) {
    if (!line.starts_with(definition_start)) code.append(line).append("\n");
  });
  return respelled(code, rewrites);
}

// mending.cpp adds this keyword.
std::vector<std::string_view> significant_tokens(std::string_view code) {
  std::vector<std::string_view> tokens = cxx_tokens_of(code);
  std::erase(tokens, "template");
  return tokens;
}

// The test that tells this expansion's compilation from the others'.
std::string condition_of(const Expansion& expansion) {
  const std::string_view predefined =
      std::string_view(expansion.prelude).substr(0, expansion.prelude.find("<command line>"));
  constexpr std::string_view label = "#define __CUDA_ARCH__ ";
  const std::size_t last = std::min(predefined.rfind(label), predefined.size());
  std::string condition =
      "__CUDA_ARCH__ + 0 == " + std::to_string(number_after(predefined.substr(last), label));
  for_each_line(predefined, [&](const std::string& line) {
    if (line.starts_with("#define __CUDA_ARCH_FEAT_")) {
      condition += " && defined(" + macro_of(line) + ")";
    }
  });
  return condition;
}

std::string branch_of(const Expansion& expansion, const Rewrites& rewrites) {
  std::string branch;
  for_each_line(expansion.prelude, [&](const std::string& line) {
    if (defines_recursive_macro(line)) branch += "#undef " + macro_of(line) + '\n';
  });
  std::set<std::string> files;
  std::string text;
  for_each_line(respelled(expansion.text, rewrites), [&](const std::string& line) {
    if (line.starts_with("# 1 \"") && line.find("\" 1") != line.npos) {
      files.insert(line.substr(4, line.rfind('"') - 3));
    }
    text.append(defines_recursive_macro(line) ? "" : line).append("\n");
  });
  // This lists the headers among the object's dependencies.
  for (const std::string& file : files) {
    const Path path = std::filesystem::absolute(path_from_utf8(split_quoted(file).front()));
    branch += "#if __has_include(\"" + path_to_utf8(path) + "\")\n#endif\n";
  }
  return branch + text;
}

}  // namespace

std::vector<Expansion> expand(const std::string& clang, const Words& flags,
                              const std::string& source) {
  std::vector<Expansion> expansions;
  for (const char* side : {"--cuda-host-only", "--cuda-device-only"}) {
    Words command = {clang};
    append(command, preprocessor_flags(flags, source));
    append(command, {side, "-E", "-dD", "-w", "-x", "cuda", source});
    const std::string output = output_of(command);
    if (output.empty()) return {};
    add_expansions(output, expansions);
  }
  return expansions;
}

bool mean_the_same(const std::vector<Expansion>& first, const std::vector<Expansion>& second,
                   const Rewrites& rewrites) {
  const auto agree = [&](const Expansion& one, const Expansion& other) {
    return significant_tokens(respelled_code(one, rewrites)) ==
           significant_tokens(respelled_code(other, rewrites));
  };
  return std::equal(first.begin(), first.end(), second.begin(), second.end(), agree);
}

std::string as_one_source(const std::vector<Expansion>& expansions, const Rewrites& rewrites) {
  // sm_90a meets the condition of sm_90 too, and has the longer one.
  std::vector<Expansion> ordered = expansions;
  std::sort(ordered.begin(), ordered.end(), [](const Expansion& a, const Expansion& b) {
    return condition_of(a).size() > condition_of(b).size();
  });
  // clang keeps quiet about much in a macro's expansion, and can no longer tell what is one.
  std::string source = "#pragma clang diagnostic ignored \"-Weverything\"\n#if 0\n";
  for (const Expansion& each : ordered) {
    source += "#elif " + condition_of(each) + '\n' + branch_of(each, rewrites);
  }
  return source + "#endif\n";
}

}  // namespace samebrot::clang_nvcc
