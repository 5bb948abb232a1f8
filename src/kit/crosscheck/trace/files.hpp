// Files of plain structs. A failure throws std::system_error.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace samebrot::trace {

/// Adds to the end of a file, in one piece, so that several processes can share it.
void append(const std::filesystem::path& file, std::span<const std::byte> bytes);

template <class Value>
void save_all(const std::filesystem::path& file, std::span<const Value> values) {
  append(file, std::as_bytes(values));
}

/// Adds the text, and a NUL.
void append_record(const std::filesystem::path& file, const std::string& text);

class MappedFile {
 public:
  /// A file that does not exist is empty. Changes to a writable one reach the file.
  explicit MappedFile(const std::filesystem::path& file, bool writable = false);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }
  template <class Value>
  [[nodiscard]] std::span<const Value> as() const {
    return {reinterpret_cast<const Value*>(bytes_.data()), bytes_.size() / sizeof(Value)};
  }
  [[nodiscard]] std::string_view text() const { return {as<char>().data(), bytes_.size()}; }
  /// The parts that end in `separator`, or at the file's end.
  [[nodiscard]] std::vector<std::string_view> records(char separator = '\0') const;

 private:
  std::span<std::byte> bytes_;
};

}  // namespace samebrot::trace
