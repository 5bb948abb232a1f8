// system.hpp for Windows.
#include <windows.h>
// windows.h must come first.
#include <shellapi.h>

#include <new>

#include "base/strings.hpp"
#include "base/system.hpp"

namespace samebrot {
namespace {

constexpr DWORD longest_text = 32768;

}  // namespace

// argv has lost every character that the system's code page lacks.
std::vector<std::string> own_arguments(int /*argc*/, char** /*argv*/) {
  int count = 0;
  wchar_t** arguments = CommandLineToArgvW(GetCommandLineW(), &count);
  if (arguments == nullptr) throw std::bad_alloc();
  std::vector<std::string> words;
  for (int i = 1; i < count; ++i) words.push_back(path_to_utf8(arguments[i]));
  LocalFree(static_cast<void*>(arguments));
  return words;
}

std::filesystem::path own_program() {
  std::wstring path(longest_text, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), longest_text));
  return std::filesystem::weakly_canonical(path);
}

std::string environment_variable(const std::string& name) {
  std::wstring value(longest_text, L'\0');
  value.resize(GetEnvironmentVariableW(path_from_utf8(name).c_str(), value.data(), longest_text));
  return path_to_utf8(value);
}

bool errors_show_colours() { return false; }

const Conventions& conventions() {
  static constexpr Conventions windows{";", ".exe", ".obj", false, "LOCALAPPDATA"};
  return windows;
}

}  // namespace samebrot
