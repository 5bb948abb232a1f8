// One CUDA toolkit, however it is laid out.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace samebrot {

class Toolkit {
 public:
  explicit Toolkit(std::filesystem::path root) : root_(std::move(root)) {}

  /// The one in `chosen`, if that is not empty, else the one that the toolchain files would pick.
  /// Throws InputError if the choice is wrong, and MachineError if there is no toolkit.
  static Toolkit find(const std::string& chosen = "");

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  /// Its path, or else its bare name, to be sought on PATH.
  [[nodiscard]] std::string program(const std::string& name) const;
  [[nodiscard]] std::filesystem::path headers() const;
  [[nodiscard]] std::vector<std::string> library_folders() const;
  /// As CUDA_VERSION has it: 12040 for 12.4. Each call reads cuda.h.
  [[nodiscard]] int version() const;
  [[nodiscard]] int major_version() const { return version() / 1000; }

  /// The DLL that stands for the runtime under MinGW-w64. `folders` are searched first.
  [[nodiscard]] std::filesystem::path windows_runtime(
      const std::vector<std::string>& folders) const;

 private:
  std::filesystem::path root_;
};

}  // namespace samebrot
