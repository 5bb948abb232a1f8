// Compares what two runs show the outside: their output, their files and their exit status.
#pragma once

#include <optional>

#include "crosscheck/run.hpp"

namespace samebrot::crosscheck {

/// The first difference, with the cause `output` or `unrepeatable`. Where the two differ, it runs
/// them again to see what varies by itself. Fills the report's `files` and `set_aside`.
std::optional<Finding> compare_outputs(Runner& runner, const Runs& runs, Report& report);

/// Why the outputs cannot be compared, if a run's may lack their end.
std::optional<std::string> unfinished_output(const Runs& runs);

/// Copies each run's output and files into `folder`.
void keep_outputs(const Runs& runs, const std::filesystem::path& folder);

/// The run's last line on standard error, or else on standard output.
std::string last_words(const Run& run);

}  // namespace samebrot::crosscheck
