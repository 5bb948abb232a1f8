#include "arguments.hpp"

#include <algorithm>

namespace samebrot::clang_nvcc {
namespace {

constexpr int deepest_options_file = 16;

bool takes_next_word_in_clang(std::string_view word) {
  return word.starts_with("-Xarch_") || is_one_of(word, {"-Xclang",
                                                         "-mllvm",
                                                         "-Xcuda-ptxas",
                                                         "-Xcuda-fatbinary",
                                                         "-Xlinker",
                                                         "-Xassembler",
                                                         "-Xpreprocessor",
                                                         "-Xoffload-linker",
                                                         "-target",
                                                         "--sysroot",
                                                         "-isysroot",
                                                         "-resource-dir",
                                                         "-include",
                                                         "-include-pch",
                                                         "-imacros",
                                                         "-isystem",
                                                         "-iquote",
                                                         "-idirafter",
                                                         "-o",
                                                         "-x",
                                                         "-MF",
                                                         "-MT",
                                                         "-MQ",
                                                         "-D",
                                                         "-U",
                                                         "-I",
                                                         "-L",
                                                         "-l",
                                                         "-B",
                                                         "-e",
                                                         "-u",
                                                         "-z",
                                                         "-T"});
}

// Whether clang reads `word` as nvcc does, or has a meaning of its own for it.
bool is_known_to_clang(const Option& option, std::string_view word, std::string_view value) {
  if (option.short_name == "x") return value != "cu";
  if (is_one_of(word, {"--shared", "--verbose", "--version", "--help", "--save-temps"}))
    return true;
  if (is_one_of(word, {"-Werror=reorder", "-Werror=deprecated-declarations", "-Wconversion"}) ||
      starts_with_any(word, {"-stdlib=", "--stdlib=", "-fmax-errors="})) {
    return true;
  }
  if (word.starts_with("--")) return option.name == "std" && word != "--std";
  if (word == "-t") return value.find_first_not_of("0123456789") != std::string_view::npos;
  if (is_one_of(option.short_name, {"std", "ftemplate-depth", "ftemplate-backtrace-limit",
                                    "Xlinker", "include", "isystem", "frandom-seed"})) {
    const bool has_equals = word.find('=') != std::string_view::npos;
    return has_equals != is_one_of(option.short_name, {"Xlinker", "include", "isystem"});
  }
  return is_one_of(
      option.short_name,
      {"E",          "M",    "MM", "MD", "MMD",    "MF",       "MP",
       "MT",         "c",    "o",  "l",  "D",      "U",        "I",
       "L",          "pg",   "g",  "O",  "shared", "m64",      "v",
       "save-temps", "time", "e",  "w",  "r",      "Wreorder", "Wno-deprecated-declarations"});
}

// nvcc's -Werror has a list of its own kinds. Any other is clang's.
bool is_list_of_warning_kinds(std::string_view value) {
  const Words kinds = split(value, ",");
  return !kinds.empty() && std::all_of(kinds.begin(), kinds.end(), [](const std::string& kind) {
    return is_one_of(
        kind, {"all-warnings", "cross-execution-space-call", "reorder", "default-stream-launch",
               "missing-launch-bounds", "ext-lambda-captures-this", "deprecated-declarations"});
  });
}

// Sets `option` and `value`, if `word` spells one of nvcc's options. Returns whether the value is
// in the next word.
bool recognise(std::string_view word, Argument& argument) {
  if (!word.starts_with('-')) return false;
  const bool is_long = word.starts_with("--");
  const std::string_view rest = word.substr(is_long ? 2 : 1);
  const std::string_view name = rest.substr(0, rest.find('='));
  std::string hyphenated(name);  // nvcc takes -prec_div and --use-fast-math as well
  std::replace(hyphenated.begin(), hyphenated.end(), '_', '-');
  if (hyphenated == "use-fast-math") hyphenated = "use_fast_math";

  for (const Option& option : nvcc_options()) {
    if (hyphenated != (is_long ? option.name : option.short_name)) continue;
    if (option.form == Form::flag && name != rest) continue;
    argument.option = &option;
    if (name != rest) argument.value = rest.substr(name.size() + 1);
    return option.form != Form::flag && name == rest;
  }
  for (const Option& option : nvcc_options()) {
    if (is_long || option.form != Form::joined || !rest.starts_with(option.short_name)) continue;
    if (option.short_name == "t" && number_after(rest, "t") == 0 && rest != "t0") continue;
    argument.option = &option;
    argument.value = rest.substr(1);
  }
  return false;
}

void parse_into(std::vector<Argument>& arguments, const Words& words, Dialect dialect, int depth) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const bool is_last = i + 1 == words.size();
    Argument argument;
    bool takes_next = recognise(word, argument);
    if (takes_next && !is_last) argument.value = words[i + 1];

    const Option* option = argument.option;
    if (option != nullptr &&
        ((option->name == "Werror" && !is_list_of_warning_kinds(argument.value)) ||
         (dialect == Dialect::clang && is_known_to_clang(*option, word, argument.value)))) {
      argument.option = option = nullptr;
    }
    if (option == nullptr) takes_next = takes_next_word_in_clang(word);
    if (takes_next && is_last) throw InputError(word + " needs a value");
    argument.words = {word};
    if (takes_next) argument.words.push_back(words[++i]);

    Words files;
    if (option != nullptr && option->name == "options-file") files = split(argument.value, ",");
    if (dialect == Dialect::nvcc && word.starts_with('@')) files = {word.substr(1)};
    if (files.empty()) arguments.push_back(std::move(argument));
    for (const std::string& file : files) {
      if (!std::filesystem::is_regular_file(path_from_utf8(file)))
        throw InputError("no options file " + file);
      if (depth == deepest_options_file) throw InputError(file + " includes itself");
      parse_into(arguments, split_quoted(read_file(path_from_utf8(file))), dialect, depth + 1);
    }
  }
}

}  // namespace

std::vector<Argument> parse_arguments(const Words& words, Dialect dialect) {
  std::vector<Argument> arguments;
  parse_into(arguments, words, dialect, 0);
  return arguments;
}

bool has_nvcc_option(const std::vector<Argument>& arguments) {
  return std::any_of(arguments.begin(), arguments.end(),
                     [](const Argument& argument) { return argument.option != nullptr; });
}

}  // namespace samebrot::clang_nvcc
