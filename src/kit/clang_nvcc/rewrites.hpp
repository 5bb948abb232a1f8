// Each change that clang-nvcc makes to a source, to PTX or to an object, and the clangs that need
// it.
#pragma once

#include <set>
#include <span>
#include <string_view>

namespace samebrot::clang_nvcc {

enum class Rewrite {
  spaced_launch,
  lone_percent,
  device_beside_shared,
  operand_comma,
  clang_branch,
  atomic_pair,
  static_variable,
  kernel_declaration,
  module_name,
};

using Rewrites = std::set<Rewrite>;

struct KnownRewrite {
  Rewrite rewrite;
  std::string_view name;
  int first_clang, last_clang;
};

std::span<const KnownRewrite> known_rewrites();

/// Those that this clang needs, less those that SAMEBROT_SKIP_REWRITES names.
Rewrites rewrites_for(int clang_version);

}  // namespace samebrot::clang_nvcc
