#include "remedies.hpp"

#include <cstdio>

#include "advice.hpp"
#include "mending.hpp"
#include "plugin.hpp"

namespace samebrot::clang_nvcc {
namespace {

// clang makes errors of these warnings, where nvcc or GCC lets the code pass with the same meaning.
constexpr const char* strict_warnings[] = {"c++11-narrowing",
                                           "elaborated-enum-class",
                                           "invalid-gnu-asm-cast",
                                           "missing-template-arg-list-after-template-kw",
                                           "parentheses",
                                           "register",
                                           "reserved-user-defined-literal",
                                           "return-mismatch"};

// An error that the user's -Werror has made ends in [-Werror,-Wname], and stays one.
std::string flag_to_let_pass(std::string_view errors, const Words& command) {
  while (!errors.empty()) {
    const std::string_view line = take_until(errors, '\n');
    for (const std::string name : strict_warnings) {
      const std::string flag = "-Wno-error=" + name;
      const bool is_named = line.find("[-W" + name, line.find("error: ")) != line.npos;
      if (is_named && !has_word(command, flag)) return flag;
    }
  }
  return "";
}

// The flag that may overcome these errors, or nothing.
std::string next_remedy(Session& session, const Clang& clang, const Words& command,
                        const std::string& errors) {
  if (std::string flag = flag_to_let_pass(errors, command); !flag.empty()) return flag;
  // The host's pass then overlooks a wrong call in device code, which is the other pass's business.
  constexpr const char* defer = "-fgpu-defer-diag";
  if (calls_for(Remedy::deferred_errors, errors) && !has_word(command, defer)) return defer;
  if (!calls_for(Remedy::plugin, errors) || !has_word(command, "cuda")) return "";
  const std::optional<Path> plugin = find_plugin(session, clang);
  if (!plugin) return "";
  const std::string load = "-fplugin=" + path_to_utf8(*plugin);
  return has_word(command, load) ? "" : load;
}

void print_messages(std::string_view messages) {
  // relocatable.cpp means to name the output a second time.
  constexpr std::string_view expected = "incompatible redefinition for option 'create'";
  while (!messages.empty()) {
    std::string line(take_until(messages, '\n'));
    if (line.ends_with('\r')) line.pop_back();
    if (line.find(expected) == line.npos) std::fprintf(stderr, "%s\n", line.c_str());
  }
}

}  // namespace

void run_with_remedies(Session& session, const std::string& program, const std::string& source,
                       Words& command) {
  const bool has_colours = errors_show_colours() && environment_variable("NO_COLOR").empty() &&
                           !has_word(command, "-fno-color-diagnostics") &&
                           flag_value(command, "-fdiagnostics-color").empty();
  if (has_colours && !session.is_dry) command.emplace_back("-fcolor-diagnostics");
  for (;;) {
    const Answer answer = session.attempt(command);
    if (answer.status == 0) return print_messages(answer.errors);
    const Clang clang = Clang::identify(program, {});
    if (add_mended_files(session, clang, source, answer.errors, command)) continue;
    const std::string remedy = next_remedy(session, clang, command, answer.errors);
    if (!remedy.empty()) {
      command.push_back(remedy);
      continue;
    }
    print_messages(answer.errors);
    advise(clang, command, answer.errors);
    throw StepFailed{answer.status};
  }
}

}  // namespace samebrot::clang_nvcc
