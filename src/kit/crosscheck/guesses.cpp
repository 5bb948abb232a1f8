#include "crosscheck/guesses.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "crosscheck/launches.hpp"
#include "crosscheck/reruns.hpp"

namespace samebrot::crosscheck {
namespace {

// Whatever ptxas does with code that both builds have, it does in both.
const Doubt* own_doubt(const Run& run, const Run& other, const std::optional<std::string>& kernel) {
  const auto own = std::ranges::find_if(run.doubts, [&](const Doubt& doubt) {
    return bare_name(kernel.value_or(doubt.kernel)) == bare_name(doubt.kernel) &&
           std::ranges::count(other.doubts, doubt.digest, &Doubt::digest) == 0;
  });
  return own == run.doubts.end() ? nullptr : &*own;
}

}  // namespace

std::optional<std::string> doubt_from_guesses(Runner& runner, const Runs& runs,
                                              const std::optional<Finding>& finding) {
  if (finding && finding->cause != Cause::kernel && finding->cause != Cause::output) return {};
  for (const std::size_t side : {0, 1}) {
    const Run& run = *runs[side];
    if (run.doubts.empty()) continue;
    // The launch that a finding names had equal inputs, so only its own kernel can undo the
    // finding.
    const Doubt* doubt = own_doubt(run, *runs[1 - side], finding ? finding->kernel : std::nullopt);
    if (doubt == nullptr) continue;
    const auto what = Reruns(runner, run).what_changes({.other_guess = true});
    if (!what) continue;
    if (doubt->place.empty()) {
      return fmt::format(
          "two different NaNs meet in {}'s {}, it cannot be known which ptxas passes on, and {} "
          "depends on that; compare on a GPU",
          letter_of(run.side), doubt->kernel, *what);
    }
    return fmt::format(
        "it cannot be known whether ptxas rounds the result at {} in {}'s {}, and {} depends on "
        "that; compare on a GPU, or build with -DSAMEBROT_PORTABLE=ON or `samebrot flags`",
        doubt->place, letter_of(run.side), doubt->kernel, *what);
  }
  return std::nullopt;
}

}  // namespace samebrot::crosscheck
