#include "session.hpp"

#include <chrono>
#include <cstdio>

namespace samebrot::clang_nvcc {
namespace {

std::string quoted_for_shell(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n\"'\\$`*?[](){}<>|&;#~!") == std::string::npos) {
    return word;
  }
  std::string result = "'";
  for (const char letter : word) result += letter == '\'' ? "'\\''" : std::string(1, letter);
  return result + "'";
}

}  // namespace

std::string output_of(const Words& command) {
  const std::optional<Answer> answer = ask(Invocation(command));
  return answer && answer->status == 0 ? answer->output : "";
}

Session::~Session() {
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
}

void Session::show(const Words& command) const {
  if (shows_steps || is_dry) {
    std::string line = "#$";
    for (const std::string& word : command) line += ' ' + quoted_for_shell(word);
    std::fprintf(stderr, "%s\n", line.c_str());
  }
  std::fflush(nullptr);
}

void Session::run(const Words& command) const {
  show(command);
  if (is_dry) return;
  const std::optional<int> status = run_to_end(Invocation(command));
  if (!status) throw MachineError("cannot run " + command.front());
  if (*status != 0) throw StepFailed{*status};
}

Answer Session::attempt(const Words& command) const {
  show(command);
  if (is_dry) return {};
  const std::optional<Answer> answer = run_keeping_errors(Invocation(command));
  if (!answer) throw MachineError("cannot run " + command.front());
  return *answer;
}

Path Session::keep(const Path& temporary, const Path& kept) {
  const Path draft = kept.parent_path() / temporary.parent_path().filename();
  std::error_code error;
  std::filesystem::create_directories(kept.parent_path(), error);
  if (!error) std::filesystem::copy_file(temporary, draft, error);
  if (!error) std::filesystem::rename(draft, kept, error);
  return error ? temporary : kept;
}

Path Session::temporary(const std::string& name) {
  while (folder_.empty()) {
    const auto ticks = std::chrono::steady_clock::now().time_since_epoch().count();
    const Path folder =
        std::filesystem::temp_directory_path() / ("clang-nvcc-" + std::to_string(ticks));
    if (!std::filesystem::create_directory(folder)) continue;
    folder_ = folder;
    std::filesystem::permissions(folder_, std::filesystem::perms::owner_all);
  }
  return folder_ / path_from_utf8(name);
}

}  // namespace samebrot::clang_nvcc
