// An unfinished file, samebrot-<number>.partial, which its process locks for as long as it lives.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <system_error>

#include "support/system_file.hpp"

namespace samebrot {

class PartialFile {
 public:
  /// Of a fixed length, since the final name may already be as long as a name can be.
  static std::filesystem::path name(std::uint64_t number);
  /// Null on failure; std::errc::file_exists means that the name is taken.
  static std::unique_ptr<PartialFile> create(const std::filesystem::path& path,
                                             std::error_code& error);
  /// Removes `path` if it is the partial file of a process that was killed.
  static void remove_if_abandoned(const std::filesystem::path& path);
  /// Removes all of this process's, which must then end: any later use of one waits for ever.
  static void remove_all_before_exit();

  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  /// Removes the file, unless it was renamed.
  ~PartialFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Closing this stream does not end the lock.
  [[nodiscard]] File open() const { return duplicate(lock_.get()); }
  [[nodiscard]] std::error_code rename(const std::filesystem::path& target);

 private:
  PartialFile(std::filesystem::path path, File lock);

  std::filesystem::path path_;
  File lock_;
};

}  // namespace samebrot
