// system_file.hpp for Windows. The lock is the open handle itself.
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <windows.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <string_view>

#include "support/system_file.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

File adopt(int descriptor) { return File(descriptor < 0 ? nullptr : _fdopen(descriptor, "wb")); }

}  // namespace

File create_locked(const fs::path& path) {
  // The C library cannot open a file in a way that lets it be renamed or removed.
  HANDLE handle = CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                              nullptr, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (handle != INVALID_HANDLE_VALUE) {
    return adopt(_open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_WRONLY));
  }
  switch (GetLastError()) {
    case ERROR_FILE_EXISTS:
      errno = EEXIST;
      break;
    case ERROR_DISK_FULL:
      errno = ENOSPC;
      break;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
      errno = EACCES;
      break;
    default:
      errno = ENOENT;
  }
  return nullptr;
}

void remove_unless_locked(const fs::path& path) {
  // Sharing nothing, this fails while any other handle is open.
  HANDLE handle = CreateFileW(path.c_str(), DELETE, 0, nullptr, OPEN_EXISTING,
                              FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  if (handle != INVALID_HANDLE_VALUE) CloseHandle(handle);
}

File open_for_writing(const fs::path& path) {
  return File(_wfsopen(path.c_str(), L"wb", _SH_DENYNO));
}

File duplicate(std::FILE* file) { return adopt(_dup(_fileno(file))); }

bool is_device_name(const fs::path& path) {
  // The system expands such a name to one under this prefix, where only a drive has a colon.
  std::array<wchar_t, MAX_PATH> full{};
  if (GetFullPathNameW(path.c_str(), MAX_PATH, full.data(), nullptr) >= MAX_PATH) return false;
  const std::wstring_view name = full.data();
  return name.starts_with(LR"(\\.\)") && name.find(L':') == std::wstring_view::npos;
}

bool user_may_write(const fs::path& path) {
  constexpr int write_access = 2;
  return _waccess(path.c_str(), write_access) == 0;
}

// Each opening of a named pipe is a stream of its own.
bool is_same_stream(const fs::path& /*a*/, const fs::path& /*b*/) { return false; }

// It has no name here, and a file that it was sent to cannot be replaced while it is open.
bool is_standard_output(const fs::path& /*path*/) { return false; }

}  // namespace samebrot
