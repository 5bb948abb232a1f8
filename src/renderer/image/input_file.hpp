// A file that is opened once, so that it may be a pipe, and whose start can be looked at first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <memory>
#include <string>
#include <string_view>

namespace samebrot {

class InputFile {
 public:
  /// Throws InputError with the reason if the file cannot be opened.
  explicit InputFile(const std::filesystem::path& file);
  /// Takes an open stream from where it stands, and never seeks in it.
  InputFile(std::unique_ptr<std::istream> stream, std::string name);

  [[nodiscard]] const std::string& name() const { return name_; }

  /// `count` bytes from `offset`, or fewer where the file ends; valid until the next call.
  /// `offset` skips nothing unread, and is not below that of the last call.
  std::string_view view(std::uint64_t offset, std::size_t count);

  /// While this is on, view() can also go back. A pipe pays for that with memory.
  void allow_going_back(bool allowed) { keeps_all_ = allowed && !seekable_; }

 private:
  std::unique_ptr<std::istream> stream_;
  std::string name_;
  bool seekable_ = false;
  bool keeps_all_ = false;
  /// The bytes read last. The stream stands at their end.
  std::string window_;
  std::uint64_t window_offset_ = 0;
};

}  // namespace samebrot
