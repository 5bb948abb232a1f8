// Who calls whom in a module, and so which of the user's lines answer for the toolchain's code.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "audit/module.hpp"
#include "ptx/line_table.hpp"

namespace samebrot::audit {

struct Place {
  std::string_view function;
  ptx::LineTable::Frame frame = ptx::LineTable::no_frame;
  std::uint64_t ptx_line = 0;
};

class CallGraph {
 public:
  CallGraph(const Module& module, const ptx::LineTable::Resolution& lines);

  /// The first kernel that reaches `function`, or nothing.
  [[nodiscard]] std::string_view kernel_of(std::string_view function) const;

  /// `place` itself; or, for the toolchain's code that was not inlined, the user's calls of it.
  std::vector<Place> answerable_for(const Place& place);

 private:
  struct Node {
    const FunctionBody* body = nullptr;
    std::string_view kernel;
    std::vector<Place> callers;
  };
  struct UsersCalls {
    std::vector<Place> places;
    /// Whether one of the toolchain's own kernels reaches the function too.
    bool has_other_way = false;
  };

  void mark_reached_by(std::string_view kernel);
  [[nodiscard]] bool is_toolchains(const Place& place) const;
  [[nodiscard]] UsersCalls find_users_calls(std::string_view function) const;

  const ptx::LineTable::Resolution& lines_;
  bool has_lines_ = false;
  std::map<std::string_view, Node> nodes_;
  std::map<std::string_view, UsersCalls> users_calls_;
};

}  // namespace samebrot::audit
