// Finds toolkits and other programs where the toolchain files would.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace samebrot {

/// Where ci/setup keeps what it fetches.
std::filesystem::path setup_cache();

/// Each program of that name on PATH, and then in `further_folders`.
std::vector<std::filesystem::path> programs_on_path(
    const std::string& name, const std::vector<std::filesystem::path>& further_folders = {});

bool holds_toolkit(const std::filesystem::path& folder);

/// The top folder of each installed toolkit, the preferred one first. One may come more than once.
std::vector<std::filesystem::path> installed_toolkits();

}  // namespace samebrot
