#include "remedies.hpp"

#include <cstdio>

#include "advice.hpp"
#include "plugin.hpp"

namespace samebrot::clang_nvcc {
namespace {

// The flag that may overcome these errors, or nothing.
std::string next_remedy(Session& session, const std::string& clang, const Words& command,
                        const std::string& errors) {
  // The host's pass then overlooks a wrong call in device code, which is the other pass's business.
  constexpr const char* defer = "-fgpu-defer-diag";
  if (calls_for(Remedy::deferred_errors, errors) && !has_word(command, defer)) return defer;
  if (!calls_for(Remedy::plugin, errors)) return "";
  const std::optional<Path> plugin = find_plugin(session, Clang::identify(clang, {}));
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

void run_with_remedies(Session& session, const std::string& clang, Words& command) {
  const bool has_colours = errors_show_colours() && environment_variable("NO_COLOR").empty() &&
                           !has_word(command, "-fno-color-diagnostics") &&
                           flag_value(command, "-fdiagnostics-color").empty();
  if (has_colours && !session.is_dry) command.emplace_back("-fcolor-diagnostics");
  for (;;) {
    const Answer answer = session.attempt(command);
    const std::string remedy =
        answer.status == 0 ? "" : next_remedy(session, clang, command, answer.errors);
    if (!remedy.empty()) {
      command.push_back(remedy);
      continue;
    }
    print_messages(answer.errors);
    if (answer.status == 0) return;
    advise(Clang::identify(clang, {}), command, answer.errors);
    throw StepFailed{answer.status};
  }
}

}  // namespace samebrot::clang_nvcc
