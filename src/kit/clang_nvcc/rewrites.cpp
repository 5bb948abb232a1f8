#include "rewrites.hpp"

#include "command_line.hpp"

namespace samebrot::clang_nvcc {
namespace {

constexpr int not_yet_fixed = 999;

// test_rewrites.py holds each row against every installed clang: a program must go wrong without
// the rewrite exactly where the row gives it. So a clang that needs one less fails that test.
constexpr KnownRewrite rewrite_table[] = {
    {Rewrite::spaced_launch, "spaced-launch", 0, not_yet_fixed},
    {Rewrite::lone_percent, "lone-percent", 0, not_yet_fixed},
    {Rewrite::device_beside_shared, "device-beside-shared", 0, not_yet_fixed},
    {Rewrite::operand_comma, "operand-comma", 0, not_yet_fixed},
    {Rewrite::clang_branch, "clang-branch", 0, not_yet_fixed},
    {Rewrite::atomic_pair, "atomic-pair", 0, not_yet_fixed},
    {Rewrite::static_variable, "static-variable", 0, not_yet_fixed},
    {Rewrite::kernel_declaration, "kernel-declaration", 0, not_yet_fixed},
    {Rewrite::module_name, "module-name", 0, not_yet_fixed},
};

}  // namespace

std::span<const KnownRewrite> known_rewrites() { return rewrite_table; }

Rewrites rewrites_for(int clang_version) {
  Words skipped = split(environment_variable("SAMEBROT_SKIP_REWRITES"), ",");
  Rewrites rewrites;
  for (const KnownRewrite& known : rewrite_table) {
    const bool is_needed = known.first_clang <= clang_version && clang_version <= known.last_clang;
    if (std::erase(skipped, known.name) == 0 && is_needed) rewrites.insert(known.rewrite);
  }
  if (!skipped.empty()) {
    throw InputError("SAMEBROT_SKIP_REWRITES names " + skipped.front() + ", which is no rewrite");
  }
  return rewrites;
}

}  // namespace samebrot::clang_nvcc
