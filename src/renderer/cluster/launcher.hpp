// What a launcher says of this process. It is told from the environment: starting MPI to find out
// would cost a lone process more than a picture does.
#pragma once

#include <filesystem>
#include <memory>

#include "support/partial_file.hpp"

namespace samebrot::cluster {

/// Whether an MPI launcher started this process.
bool launched();
/// The same, and not as the only rank.
bool launched_with_others();

/// How many tasks a launcher started, with MPI or without. 1 for a batch script's own commands.
unsigned launched_tasks();

/// For tasks that MPI does not join: while the result lives, no other of them can claim `output`.
/// Throws InputError if another has. Null for a device or a pipe, or if the folder is not writable.
std::unique_ptr<PartialFile> claim_among_tasks(const std::filesystem::path& output);

}  // namespace samebrot::cluster
