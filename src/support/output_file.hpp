// A file that appears whole or not at all: written under a temporary name, then renamed.
#pragma once

#include <filesystem>
#include <memory>
#include <system_error>

#include "support/byte_sink.hpp"
#include "support/partial_file.hpp"

namespace samebrot {

/// Until commit(), an older file at the path is untouched, and destruction removes what was
/// written. A link is followed. A device, a pipe or standard output is written in place. A path
/// that cannot be written, or a read-only file, throws InputError; a full disk throws MachineError.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(ByteSpan bytes);
  /// Calls write().
  ByteSink sink();

  /// Ends the writing, so that several files can all be known whole before one is committed.
  void close();
  void commit();

  /// Whether one would replace the other.
  [[nodiscard]] bool collides_with(const OutputFile& other) const;

 private:
  std::filesystem::path path_;
  /// The path with its links followed.
  std::filesystem::path target_;
  /// Null when writing in place.
  std::unique_ptr<PartialFile> partial_;
  File stream_;
};

/// Throws InputError if `cause` says that the path was a wrong choice, and else MachineError.
[[noreturn]] void throw_write_error(const std::filesystem::path& path, std::error_code cause);

}  // namespace samebrot
