#include "trace/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace samebrot::trace {
namespace {

class Descriptor {
 public:
  Descriptor(const std::filesystem::path& file, int flags)
      : number(open(file.c_str(), flags | O_CLOEXEC, 0600)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number >= 0) close(number);
  }

  const int number;
};

[[noreturn]] void fail(const std::filesystem::path& file) {
  throw std::system_error(errno, std::generic_category(), file.string());
}

}  // namespace

void append(const std::filesystem::path& file, std::span<const std::byte> bytes) {
  const Descriptor output(file, O_WRONLY | O_CREAT | O_APPEND);
  if (output.number < 0) fail(file);
  while (!bytes.empty()) {
    const ssize_t written = write(output.number, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail(file);
    if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
}

void append_record(const std::filesystem::path& file, const std::string& text) {
  append(file, std::as_bytes(std::span(text.c_str(), text.size() + 1)));
}

MappedFile::MappedFile(const std::filesystem::path& file, bool writable) {
  const Descriptor input(file, writable ? O_RDWR : O_RDONLY);
  if (input.number < 0 && errno == ENOENT) return;
  const off_t size = input.number < 0 ? -1 : lseek(input.number, 0, SEEK_END);
  if (size < 0) fail(file);
  if (size == 0) return;
  void* start = mmap(nullptr, static_cast<std::size_t>(size),
                     PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, input.number, 0);
  if (start == MAP_FAILED) fail(file);
  bytes_ = {static_cast<std::byte*>(start), static_cast<std::size_t>(size)};
  // Reading ahead would fill the holes of the events file.
  if (writable) madvise(start, bytes_.size(), MADV_RANDOM);
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
}

std::vector<std::string_view> MappedFile::records(char separator) const {
  std::vector<std::string_view> parts;
  for (std::string_view rest = text(); !rest.empty();) {
    parts.push_back(rest.substr(0, rest.find(separator)));
    rest.remove_prefix(std::min(parts.back().size() + 1, rest.size()));
  }
  return parts;
}

}  // namespace samebrot::trace
