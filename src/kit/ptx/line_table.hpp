// One module's .file and .loc directives. Compilers name the files last, so positions are first
// collected as frames and given their names at the end.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace samebrot::ptx {

struct SourcePosition {
  /// A path or, before it is resolved, the number of a .file directive.
  std::string file;
  std::uint64_t line = 0;
  /// 0 if unknown.
  std::uint64_t column = 0;
  auto operator<=>(const SourcePosition&) const = default;
};

class LineTable {
 public:
  /// A position with the chain of calls through which it was inlined.
  using Frame = std::size_t;
  static constexpr Frame no_frame = 0;

  void name_file(const std::string& number, std::string path);

  Frame add(const SourcePosition& position, Frame caller);
  /// The frame last added at `position`, which is what nvcc's inlined_at refers to.
  [[nodiscard]] Frame latest(const SourcePosition& position) const;
  /// The callers that clang lists in a comment, as in "a.h:1:2 @[ b.cu:3:4 ]".
  Frame add_callers(std::string_view comment);

  /// For each frame, the innermost position outside the toolchain's headers, or else the
  /// innermost of all. Line 0 means that the compiler gave none.
  [[nodiscard]] std::vector<SourcePosition> resolve() const {
    return resolve_with_owners().positions;
  }

  struct Resolution {
    std::vector<SourcePosition> positions;
    /// For each frame, whether its position is outside the toolchain's headers.
    std::vector<bool> is_users;
    std::set<std::string> users_files;
  };
  [[nodiscard]] Resolution resolve_with_owners() const;

  [[nodiscard]] bool has_line(Frame frame) const { return frames_[frame].first.line != 0; }

 private:
  [[nodiscard]] std::string path_of(const std::string& file) const;

  std::map<std::string, std::string> paths_;
  std::map<std::string, std::string> paths_by_base_name_;
  std::vector<std::pair<SourcePosition, Frame>> frames_{1};
  std::map<std::pair<SourcePosition, Frame>, Frame> known_;
  std::map<SourcePosition, Frame> latest_;
};

/// Nothing unless all of `text` is a decimal number.
std::optional<std::uint64_t> parse_number(std::string_view text);

}  // namespace samebrot::ptx
