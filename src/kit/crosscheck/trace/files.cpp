#include "trace/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "trace/descriptor.hpp"

namespace samebrot::trace {
namespace {

[[noreturn]] void fail(const std::filesystem::path& file) {
  throw std::system_error(errno, std::generic_category(), file.string());
}

}  // namespace

void append(const std::filesystem::path& file, std::span<const std::byte> bytes) {
  const Descriptor output(open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600),
                          file);
  while (!bytes.empty()) {
    const ssize_t written = write(output.number(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail(file);
    if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
}

void append_record(const std::filesystem::path& file, const std::string& text) {
  append(file, std::as_bytes(std::span(text.c_str(), text.size() + 1)));
}

MappedFile::MappedFile(const std::filesystem::path& file, bool writable) {
  const int opened = open(file.c_str(), (writable ? O_RDWR : O_RDONLY) | O_CLOEXEC);
  if (opened < 0 && errno == ENOENT) return;
  const Descriptor input(opened, file);
  const off_t size = lseek(input.number(), 0, SEEK_END);
  if (size < 0) fail(file);
  if (size == 0) return;
  void* start = mmap(nullptr, static_cast<std::size_t>(size),
                     PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, input.number(), 0);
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
