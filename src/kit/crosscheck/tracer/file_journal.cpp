#include "tracer/file_journal.hpp"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <functional>

#include "tracer/recorder.hpp"

namespace samebrot::tracer {
namespace {

namespace fs = std::filesystem;

bool is_the_programs(const fs::path& path) {
  const std::string& text = path.native();
  const auto is_in = [&](const std::string& top) { return text.starts_with(top + "/"); };
  // The last is where CUDA's driver keeps compiled kernels.
  return !is_in("/dev") && !is_in("/proc") && !is_in("/sys") && !is_in(folder().parent_path()) &&
         text.find("/.nv/") == std::string::npos;
}

// With no link in it, but for its last part. Empty if it is not for the journal.
fs::path resolved(fs::path path) {
  if (!is_the_programs(path.lexically_normal())) return {};
  if (!path.has_filename()) path = path.parent_path();
  std::error_code error;
  path = (fs::weakly_canonical(path.parent_path(), error) / path.filename()).lexically_normal();
  return !error && path.has_filename() && is_the_programs(path) ? path : fs::path();
}

fs::path resolved(GivenPath given) {
  if (given.text == nullptr || *given.text == '\0') return {};
  std::error_code error;
  const fs::path base =
      given.directory == AT_FDCWD
          ? fs::current_path(error)
          : fs::read_symlink("/proc/self/fd/" + std::to_string(given.directory), error);
  return resolved(base / given.text);
}

void save(const fs::path& path, bool is_new = false) {
  struct stat before{};
  const bool is_there = !is_new && lstat(path.c_str(), &before) == 0;
  const bool is_file = S_ISREG(before.st_mode), is_folder = S_ISDIR(before.st_mode),
             is_link = S_ISLNK(before.st_mode);
  if (!path.is_absolute() || (is_there && !is_file && !is_folder && !is_link)) return;

  // Whichever process makes this folder is the first to change the file.
  const std::string number = std::to_string(digest_of(std::as_bytes(std::span(path.native())), 0));
  const fs::path keep = folder() / trace::file::saved / number, copy = keep / path.filename();
  if (!fs::create_directory(keep)) return;
  if (is_file) {
    fs::copy_file(path, copy);
    fs::last_write_time(copy, fs::last_write_time(path));
  } else if (is_folder) {
    fs::create_directory(copy);
    fs::permissions(copy, fs::status(path).permissions());
  } else if (is_link) {
    fs::copy_symlink(path, copy);
  }
  trace::append_record(folder() / trace::file::journal,
                       number + " " + std::to_string(before.st_ino) + " " + path.native());
}

// One thread of the whole run at a time, so that none changes a file that another is still copying.
void in_turn(const std::function<void()>& work) {
  // Keeping the journal opens files too.
  thread_local bool is_busy = false;
  if (is_busy || folder().empty()) return;
  const int programs_errno = errno;
  is_busy = true;
  const int lock = open(folder().c_str(), O_RDONLY | O_CLOEXEC);
  while (flock(lock, LOCK_EX) != 0 && errno == EINTR) {
  }
  guarded(work);
  // A child that was forked meanwhile has the descriptor too.
  flock(lock, LOCK_UN);
  close(lock);
  is_busy = false;
  errno = programs_errno;
}

}  // namespace

void note_writing(GivenPath path) {
  in_turn([&] {
    constexpr int most_links = 40;
    fs::path file = resolved(path);
    std::error_code error;
    for (int links = 0; links < most_links && fs::is_symlink(file, error); ++links)
      file = resolved(file.parent_path() / fs::read_symlink(file));
    save(file);
  });
}

void note_naming(GivenPath path) {
  in_turn([&] { save(resolved(path)); });
}

void note_moving(GivenPath from, GivenPath to) {
  in_turn([&] {
    const fs::path source = resolved(from), target = resolved(to);
    save(source);
    save(target);
    std::error_code error;
    if (target.empty() || !fs::is_directory(fs::symlink_status(source, error))) return;
    for (const fs::path& inner :
         fs::recursive_directory_iterator(source, fs::directory_options::skip_permission_denied)) {
      save(inner);
      save(resolved(target / inner.lexically_relative(source)));
    }
  });
}

void note_made(GivenPath path) {
  in_turn([&] { save(resolved(path), true); });
}

}  // namespace samebrot::tracer
