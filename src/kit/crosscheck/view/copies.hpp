// Copies of the user's files, which are only ever read.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <string>

namespace samebrot::view {

using Status = struct stat;

/// Throws std::system_error, with errno and `what`, if `result` is negative.
void check(long result, const std::string& what);

/// Whether the size, the permissions and the time of the last write are equal.
bool look_alike(const Status& a, const Status& b);

/// Gives `copy` the original's times and, as far as we may, its owner. Where the original is
/// another's, the owner's permissions on the copy are those that we have on the original.
void copy_status(const std::string& original, const Status& status, const std::string& copy);

/// Makes a new file. It shares the original's blocks if the file system can, and keeps its holes.
void copy_contents(const std::string& original, const std::string& copy);

/// Removes a folder of ours, whatever permissions a program has left in it.
void remove_scratch(const std::filesystem::path& folder) noexcept;

/// Programs open files for writing that they only read. Such a copy serves the next run too.
class SpareCopies {
 public:
  explicit SpareCopies(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void copy(const std::string& original, const Status& status, const std::string& copy);
  /// `status` is what the original had when it was copied.
  void take_back(const std::string& original, const Status& status, const std::string& copy);

 private:
  struct Spare {
    Status of_original;
    std::string file;
  };

  std::filesystem::path folder_;
  std::map<std::string, Spare> spares_;
  unsigned long taken_ = 0;
};

}  // namespace samebrot::view
