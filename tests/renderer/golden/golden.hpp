// The golden scenes, and what each must give.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/picture.hpp"

namespace samebrot::test {

class Golden {
 public:
  explicit Golden(std::string name) : name_(std::move(name)) {}

  /// From $SAMEBROT_GOLDEN_DIR, or else from the source tree.
  static std::vector<Golden> all();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Scene scene() const;
  [[nodiscard]] bool has_counts(const std::vector<std::uint64_t>& counts) const;

  /// Empty if the picture is the golden one. Otherwise says how it differs, and leaves the actual
  /// and difference images in golden-failures/, named after `variant`.
  [[nodiscard]] std::string mismatch(const Picture& picture, const std::string& variant) const;

  void renew(const Picture& picture) const;

 private:
  [[nodiscard]] std::filesystem::path expected(const char* extension) const;

  std::string name_;
};

}  // namespace samebrot::test
