// child.hpp for Windows.
#include <windows.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <system_error>

#include "base/child.hpp"
#include "base/preload_windows.hpp"
#include "base/strings.hpp"
#include "samebrot/error.hpp"

namespace samebrot {
namespace {

using Streams = std::array<HANDLE, 3>;

std::wstring wide(const std::string& text) { return path_from_utf8(text).native(); }

/// As the C library splits a command line: backslashes count double before a quote, and only there.
std::wstring quoted_word(const std::wstring& word) {
  if (!word.empty() && word.find_first_of(L" \t\n\v\"") == std::wstring::npos) return word;
  std::wstring text = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t c : word) {
    if (c == L'"') text.append(backslashes + 1, L'\\');
    backslashes = c == L'\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, L'\\') + L'"';
}

// Names have no case here. Few programs start without SystemRoot.
std::wstring environment_of(const Invocation& invocation) {
  std::map<std::string, std::wstring> entries;
  wchar_t* const own = GetEnvironmentStringsW();
  for (const wchar_t* next = own; *next != L'\0';) {
    const std::wstring entry = next;
    next += entry.size() + 1;
    const std::string name = lowercase(path_to_utf8(entry.substr(0, entry.find(L'=', 1))));
    if (invocation.inherits_environment || name == "systemroot") entries[name] = entry;
  }
  FreeEnvironmentStringsW(own);
  for (const auto& [name, value] : invocation.variables) {
    entries[lowercase(name)] = wide(name) + L'=' + wide(value);
  }
  std::wstring block;
  for (const auto& entry : entries) block += entry.second + L'\0';
  return block + L'\0';
}

Streams own_streams() {
  return {GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE),
          GetStdHandle(STD_ERROR_HANDLE)};
}

// GetLastError() says why there is none.
std::optional<PROCESS_INFORMATION> start_child(const Invocation& invocation, const Streams& streams,
                                               DWORD flags) {
  std::wstring line = quoted_word(path_from_utf8(invocation.words[0]).make_preferred().native());
  for (std::size_t i = 1; i < invocation.words.size(); ++i) {
    line += L' ' + quoted_word(wide(invocation.words[i]));
  }
  std::wstring environment = environment_of(invocation);
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = streams[0];
  startup.hStdOutput = streams[1];
  startup.hStdError = streams[2];
  PROCESS_INFORMATION child{};
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                     flags | CREATE_UNICODE_ENVIRONMENT, environment.data(), nullptr, &startup,
                     &child) == 0) {
    return std::nullopt;
  }
  return child;
}

std::optional<int> spawn_and_wait(const Invocation& invocation, const Streams& streams) {
  const auto child = start_child(invocation, streams, 0);
  if (!child) return std::nullopt;
  DWORD status = 1;
  WaitForSingleObject(child->hProcess, INFINITE);
  GetExitCodeProcess(child->hProcess, &status);
  CloseHandle(child->hThread);
  CloseHandle(child->hProcess);
  return static_cast<int>(std::min<DWORD>(status, 255));
}

class NamelessFile {
 public:
  explicit NamelessFile(std::string_view bytes = {}) {
    std::array<wchar_t, MAX_PATH + 1> folder{}, name{};
    if (GetTempPathW(MAX_PATH, folder.data()) == 0 ||
        GetTempFileNameW(folder.data(), L"sam", 0, name.data()) == 0) {
      return;
    }
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    handle_ = CreateFileW(name.data(), GENERIC_READ | GENERIC_WRITE,
                          FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, &inherited,
                          CREATE_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, nullptr);
    const auto size = static_cast<DWORD>(bytes.size());
    DWORD written = 0;
    if (size != 0) WriteFile(handle_, bytes.data(), size, &written, nullptr);
    is_ready_ = written == size && SetFilePointer(handle_, 0, nullptr, FILE_BEGIN) == 0;
  }
  NamelessFile(const NamelessFile&) = delete;
  NamelessFile& operator=(const NamelessFile&) = delete;
  ~NamelessFile() {
    if (handle_ != INVALID_HANDLE_VALUE) CloseHandle(handle_);
  }

  [[nodiscard]] bool is_ready() const { return is_ready_; }
  [[nodiscard]] HANDLE handle() const { return handle_; }

  [[nodiscard]] std::string contents() const {
    DWORD size = GetFileSize(handle_, nullptr);
    std::string bytes(size, '\0');
    SetFilePointer(handle_, 0, nullptr, FILE_BEGIN);
    return ReadFile(handle_, bytes.data(), size, &size, nullptr) != 0 ? bytes : "";
  }

 private:
  HANDLE handle_ = INVALID_HANDLE_VALUE;
  bool is_ready_ = false;
};

/// The child shares the console, and so gets Ctrl-C itself.
BOOL WINAPI leave_to_child(DWORD /*event*/) { return TRUE; }

}  // namespace

void become(const Invocation& invocation) { end_like(stand_in_for(invocation)); }

void end_like(const ChildEnding& ending) { std::_Exit(static_cast<int>(ending.status)); }

ChildEnding stand_in_for(const Invocation& invocation) {
  // A process that starts under a debugger would get a slow heap.
  Invocation debugged = invocation;
  debugged.variables["_NO_DEBUG_HEAP"] = "1";
  SetConsoleCtrlHandler(leave_to_child, TRUE);
  const auto child = start_child(debugged, own_streams(), DEBUG_PROCESS);
  if (!child) {
    const auto cause = static_cast<int>(GetLastError());
    throw InputError("cannot start " + invocation.words[0] + ": " +
                     std::string(trim(std::system_category().message(cause))));
  }
  return {preload_until_exit(child->dwProcessId, invocation.preloaded_dlls)};
}

std::optional<int> run_to_end(const Invocation& invocation) {
  return spawn_and_wait(invocation, own_streams());
}

std::optional<Answer> run_keeping_errors(const Invocation& invocation) {
  const NamelessFile errors;
  if (!errors.is_ready()) return std::nullopt;
  Streams streams = own_streams();
  streams.back() = errors.handle();
  const auto status = spawn_and_wait(invocation, streams);
  if (!status) return std::nullopt;
  return Answer{*status, "", errors.contents()};
}

std::optional<Answer> ask(const Invocation& invocation, std::string_view input) {
  const NamelessFile in(input), out, errors;
  if (!in.is_ready() || !out.is_ready() || !errors.is_ready()) return std::nullopt;
  const auto status = spawn_and_wait(invocation, {in.handle(), out.handle(), errors.handle()});
  if (!status) return std::nullopt;
  return Answer{*status, out.contents(), errors.contents()};
}

}  // namespace samebrot
