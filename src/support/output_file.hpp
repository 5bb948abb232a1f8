// A file that appears whole or not at all: written under a temporary name, then renamed.
#pragma once

#include <filesystem>
#include <fstream>
#include <system_error>

#include "support/byte_sink.hpp"

namespace samebrot {

/// Until commit(), an older file at the path is untouched. A link is followed, and a device or pipe
/// is written in place. A path that cannot be written throws InputError, a full disk MachineError.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Removes what was written, unless it was committed.
  ~OutputFile();

  void write(ByteSpan bytes);
  /// Calls write().
  ByteSink sink();

  /// Ends the writing, so that several files can all be known whole before one is committed.
  void close();
  void commit();

  /// Whether one would replace the other.
  [[nodiscard]] bool collides_with(const OutputFile& other) const;

  /// Whether this is the name of a file that a killed process never committed.
  static bool is_temporary(const std::filesystem::path& path);

 private:
  std::filesystem::path path_;
  /// The path with its links followed.
  std::filesystem::path target_;
  /// Empty when there is nothing to rename or remove.
  std::filesystem::path temporary_;
  std::ofstream stream_;
};

/// Throws InputError if `cause` says that the path was a wrong choice, and else MachineError.
[[noreturn]] void throw_write_error(const std::filesystem::path& path, std::error_code cause);

}  // namespace samebrot
