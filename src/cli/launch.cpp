// Launch.
#include "cli/launch.hpp"

#include <fmt/format.h>

#include <string>

#include "cli/console.hpp"
#include "cluster/launcher.hpp"
#include "samebrot/error.hpp"
#include "support/process.hpp"

namespace samebrot::cli {

Launch::Launch(bool no_mpi) {
  if (no_mpi) return;
  if (cluster::launched_with_others()) member_ = cluster::join_job();
  // Under the launcher of another MPI library, each task finds itself in a job of one.
  if (!member_ || member_->ranks == 1) unjoined_tasks_ = cluster::launched_tasks();
}

void Launch::claim(const std::set<std::filesystem::path>& outputs) {
  if (unjoined_tasks_ == 1) return;
  const std::string advice = fmt::format(
      "the {} tasks of this launch are not joined by MPI, so they share no work; to share it, use "
      "{}`srun --mpi=pmix` or the MPI library's own mpirun",
      unjoined_tasks_, cluster::mpi_library().empty() ? "a build with MPI, and " : "");
  catch_interrupts();
  try {
    for (const std::filesystem::path& output : outputs) {
      if (!output.empty()) claims_.push_back(cluster::claim_among_tasks(output));
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", error.what(), advice));
  }
  print_notice(fmt::format("warning: {}; if each has its own work, pass --no-mpi", advice));
}

}  // namespace samebrot::cli
