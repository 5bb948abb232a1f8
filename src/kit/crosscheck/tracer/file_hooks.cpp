// The calls with which a program changes files.
//
// The C library's headers give these functions attributes and inline forms, so each hook has a name
// of its own here, and the real one only in the assembly.
#include <fcntl.h>

#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "tracer/file_journal.hpp"
#include "tracer/hook.hpp"

namespace samebrot::tracer {
namespace {

void opening(const char* path, int directory, int flags) {
  if ((flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0)
    note_writing({path, directory});
}

void opening(const char* path, const char* mode) {
  if (mode != nullptr && (*mode != 'r' || std::strchr(mode, '+') != nullptr)) note_writing({path});
}

void renaming(GivenPath from, GivenPath to, unsigned flags = 0) {
  note_moving(from, to);
  // NOLINTNEXTLINE(readability-suspicious-call-argument)
  if ((flags & RENAME_EXCHANGE) != 0) note_moving(to, from);
}

int made_temporary(int descriptor, const char* path) {
  if (descriptor >= 0) note_made({path});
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
  SAMEBROT_HOOK_FILES(int, creat##bits, (const char* path, unsigned mode), note_writing({path}); \
                      return real(path, mode))                                                   \
  SAMEBROT_HOOK_FILES(int, truncate##bits, (const char* path, off_t size), note_writing({path}); \
                      return real(path, size))                                                   \
  SAMEBROT_HOOK_FILES(FILE*, fopen##bits, (const char* path, const char* mode),                  \
                      opening(path, mode);                                                       \
                      return real(path, mode))                                                   \
  SAMEBROT_HOOK_FILES(FILE*, freopen##bits, (const char* path, const char* mode, FILE* file),    \
                      opening(path, mode);                                                       \
                      return real(path, mode, file))                                             \
  SAMEBROT_HOOK_FILES(int, mkstemp##bits, (char* path), return made_temporary(real(path), path)) \
  SAMEBROT_HOOK_FILES(int, mkostemp##bits, (char* path, int flags),                              \
                      return made_temporary(real(path, flags), path))                            \
  SAMEBROT_HOOK_FILES(int, mkstemps##bits, (char* path, int suffix),                             \
                      return made_temporary(real(path, suffix), path))                           \
  SAMEBROT_HOOK_FILES(int, mkostemps##bits, (char* path, int suffix, int flags),                 \
                      return made_temporary(real(path, suffix, flags), path))

SAMEBROT_HOOK_OPENING()
SAMEBROT_HOOK_OPENING(64)
// clang-format off
SAMEBROT_HOOK_FILES(char*, mkdtemp, (char* path),
                    char* const made = real(path); note_made({made}); return made)
SAMEBROT_HOOK_FILES(int, remove, (const char* path), note_naming({path}); return real(path))
SAMEBROT_HOOK_FILES(int, rmdir, (const char* path), note_naming({path}); return real(path))
SAMEBROT_HOOK_FILES(int, unlink, (const char* path), note_naming({path}); return real(path))
SAMEBROT_HOOK_FILES(int, unlinkat, (int in, const char* path, int flags),
                    note_naming({path, in}); return real(in, path, flags))
SAMEBROT_HOOK_FILES(int, rename, (const char* from, const char* to),
                    renaming({from}, {to}); return real(from, to))
SAMEBROT_HOOK_FILES(int, renameat, (int in, const char* from, int out, const char* to),
                    renaming({from, in}, {to, out}); return real(in, from, out, to))
SAMEBROT_HOOK_FILES(int, renameat2,
                    (int in, const char* from, int out, const char* to, unsigned flags),
                    renaming({from, in}, {to, out}, flags); return real(in, from, out, to, flags))
SAMEBROT_HOOK_FILES(int, mkdir, (const char* path, unsigned mode),
                    note_naming({path}); return real(path, mode))
SAMEBROT_HOOK_FILES(int, mkdirat, (int in, const char* path, unsigned mode),
                    note_naming({path, in}); return real(in, path, mode))
SAMEBROT_HOOK_FILES(int, link, (const char* from, const char* to),
                    note_naming({to}); return real(from, to))
SAMEBROT_HOOK_FILES(int, linkat, (int in, const char* from, int out, const char* to, int flags),
                    note_naming({to, out}); return real(in, from, out, to, flags))
SAMEBROT_HOOK_FILES(int, symlink, (const char* text, const char* path),
                    note_naming({path}); return real(text, path))
SAMEBROT_HOOK_FILES(int, symlinkat, (const char* text, int in, const char* path),
                    note_naming({path, in}); return real(text, in, path))
// clang-format on
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier,
// bugprone-macro-parentheses)

}  // namespace samebrot::tracer
