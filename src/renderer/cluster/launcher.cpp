// The variables that launchers set, and the claim by which their tasks find each other without MPI.
#include "cluster/launcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <functional>
#include <optional>
#include <string>

#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot::cluster {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::optional<unsigned> stated_tasks() {
  // One launcher may run inside another, so MPI's own come before the schedulers'. SLURM_NTASKS is
  // not here, since a batch script has it too.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
                           "JSM_NAMESPACE_SIZE", "FLUX_JOB_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const std::string text = variable(name);
    unsigned tasks = 0;
    std::from_chars(text.data(), text.data() + text.size(), tasks);
    if (tasks != 0) return tasks;
  }
  return std::nullopt;
}

}  // namespace

bool launched() {
  // Set by Open MPI's launcher, by MPICH's and Slurm's PMI-2, and by Slurm's PMIx.
  constexpr std::array names{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"};
  return std::ranges::any_of(names, [](const char* name) { return std::getenv(name) != nullptr; });
}

bool launched_with_others() { return launched() && stated_tasks() != 1U; }

unsigned launched_tasks() { return stated_tasks().value_or(1); }

std::unique_ptr<PartialFile> claim_among_tasks(const fs::path& output) {
  std::error_code error;
  if (fs::is_other(output, error) || is_standard_output(output)) return nullptr;
  // With the step in its name, a killed job's claim stops no later one, even where locks are
  // absent.
  const std::string key = fmt::format("{}.{}/{}", variable("SLURM_JOB_ID"),
                                      variable("SLURM_STEP_ID"), path_to_utf8(output.filename()));
  const fs::path path = output.parent_path() / PartialFile::name(std::hash<std::string>()(key));
  PartialFile::remove_if_abandoned(path);
  std::unique_ptr<PartialFile> claim = PartialFile::create(path, error);
  if (error == std::errc::file_exists) {
    throw InputError("another task is already making " + path_to_utf8(output));
  }
  return claim;
}

}  // namespace samebrot::cluster
