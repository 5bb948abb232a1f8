// Keeps a journal of the files that the program changes, with a copy of each original, so that
// crosscheck can take the results away and put everything back.
//
// The C library's headers give these functions attributes and inline forms, so each hook has a name
// of its own here, and the real one only in the assembly.
#include <fcntl.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "tracer/hook.hpp"
#include "tracer/recorder.hpp"

namespace samebrot::tracer {
namespace {

namespace fs = std::filesystem;
using trace::file::Change;

bool is_the_programs(const fs::path& path) {
  const std::string& text = path.native();
  const auto is_in = [&](const std::string& top) { return text.starts_with(top + "/"); };
  // The last is where CUDA's driver keeps compiled kernels.
  return !is_in("/dev") && !is_in("/proc") && !is_in("/sys") && !is_in(folder().parent_path()) &&
         text.find("/.nv/") == std::string::npos;
}

void write_journal(int directory, const char* given, Change if_absent, bool is_new) {
  std::error_code error;
  const fs::path base = directory == AT_FDCWD
                            ? fs::current_path(error)
                            : fs::read_symlink("/proc/self/fd/" + std::to_string(directory), error);
  if (!is_the_programs((base / given).lexically_normal())) return;
  const fs::path path = fs::weakly_canonical(base / given, error);
  const fs::file_type type = is_new ? fs::file_type::not_found : fs::status(path, error).type();
  if (!is_the_programs(path) ||
      (type != fs::file_type::not_found && type != fs::file_type::regular))
    return;

  // Whichever process makes this folder is the first to change the file.
  const std::string number = std::to_string(digest_of(std::as_bytes(std::span(path.native())), 0));
  const fs::path keep = folder() / trace::file::saved / number;
  if (!fs::create_directory(keep)) return;
  if (type == fs::file_type::regular) {
    fs::copy_file(path, keep / path.filename());
    fs::last_write_time(keep / path.filename(), fs::last_write_time(path));
  }
  const Change change = type == fs::file_type::regular ? Change::replaced : if_absent;
  trace::append_record(folder() / trace::file::journal,
                       static_cast<char>(change) + number + " " + path.native());
}

void changing(const char* path, int directory = AT_FDCWD, Change if_absent = Change::created,
              bool is_new = false) {
  // Keeping the journal opens files too.
  thread_local bool is_busy = false;
  if (is_busy || path == nullptr || *path == '\0' || folder().empty()) return;
  const int programs_errno = errno;
  is_busy = true;
  guarded([&] { write_journal(directory, path, if_absent, is_new); });
  is_busy = false;
  errno = programs_errno;
}

void opening(const char* path, int directory, int flags) {
  if ((flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0)
    changing(path, directory);
}

void opening(const char* path, const char* mode) {
  if (mode != nullptr && (*mode != 'r' || std::strchr(mode, '+') != nullptr)) changing(path);
}

int made_temporary(int descriptor, const char* path) {
  if (descriptor >= 0) changing(path, AT_FDCWD, Change::created, true);
  return descriptor;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier,
// bugprone-macro-parentheses)
#define SAMEBROT_HOOK_FILES(Result, function, parameters, body)                                    \
  SAMEBROT_HOOK Result hook_##function parameters __asm__(#function);                              \
  Result hook_##function parameters {                                                              \
    static const auto real = reinterpret_cast<decltype(&hook_##function)>(real_symbol(#function)); \
    body;                                                                                          \
  }

#define SAMEBROT_READ_MODE                      \
  va_list rest;                                 \
  va_start(rest, flags);                        \
  const unsigned mode = va_arg(rest, unsigned); \
  va_end(rest)

#define SAMEBROT_HOOK_OPENING(bits)                                                              \
  SAMEBROT_HOOK_FILES(int, open##bits, (const char* path, int flags, ...), SAMEBROT_READ_MODE;   \
                      opening(path, AT_FDCWD, flags); return real(path, flags, mode))            \
  SAMEBROT_HOOK_FILES(int, openat##bits, (int in, const char* path, int flags, ...),             \
                      SAMEBROT_READ_MODE;                                                        \
                      opening(path, in, flags); return real(in, path, flags, mode))              \
  SAMEBROT_HOOK_FILES(int, __open##bits##_2, (const char* path, int flags),                      \
                      opening(path, AT_FDCWD, flags);                                            \
                      return real(path, flags))                                                  \
  SAMEBROT_HOOK_FILES(int, creat##bits, (const char* path, unsigned mode), changing(path);       \
                      return real(path, mode))                                                   \
  SAMEBROT_HOOK_FILES(int, truncate##bits, (const char* path, off_t size), changing(path);       \
                      return real(path, size))                                                   \
  SAMEBROT_HOOK_FILES(FILE*, fopen##bits, (const char* path, const char* mode),                  \
                      opening(path, mode);                                                       \
                      return real(path, mode))                                                   \
  SAMEBROT_HOOK_FILES(FILE*, freopen##bits, (const char* path, const char* mode, FILE* file),    \
                      opening(path, mode);                                                       \
                      return real(path, mode, file))                                             \
  SAMEBROT_HOOK_FILES(int, mkstemp##bits, (char* path), return made_temporary(real(path), path)) \
  SAMEBROT_HOOK_FILES(int, mkostemp##bits, (char* path, int flags),                              \
                      return made_temporary(real(path, flags), path))

SAMEBROT_HOOK_OPENING()
SAMEBROT_HOOK_OPENING(64)
// clang-format off
SAMEBROT_HOOK_FILES(int, remove, (const char* path), changing(path); return real(path))
SAMEBROT_HOOK_FILES(int, unlink, (const char* path), changing(path); return real(path))
SAMEBROT_HOOK_FILES(int, unlinkat, (int in, const char* path, int flags),
                    changing(path, in); return real(in, path, flags))
SAMEBROT_HOOK_FILES(int, rename, (const char* from, const char* to),
                    changing(from); changing(to); return real(from, to))
SAMEBROT_HOOK_FILES(int, renameat, (int in, const char* from, int out, const char* to),
                    changing(from, in); changing(to, out); return real(in, from, out, to))
SAMEBROT_HOOK_FILES(int, renameat2, (int in, const char* from, int out, const char* to, int flags),
                    changing(from, in); changing(to, out); return real(in, from, out, to, flags))
SAMEBROT_HOOK_FILES(int, mkdir, (const char* path, unsigned mode),
                    changing(path, AT_FDCWD, Change::made_folder); return real(path, mode))
SAMEBROT_HOOK_FILES(int, mkdirat, (int in, const char* path, unsigned mode),
                    changing(path, in, Change::made_folder); return real(in, path, mode))
// clang-format on
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier,
// bugprone-macro-parentheses)

}  // namespace samebrot::tracer
