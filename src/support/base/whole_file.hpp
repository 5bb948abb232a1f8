// A program's own working files. Those that users name go through support/text.hpp and
// support/output_file.hpp, which explain a failure and leave nothing half written.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace samebrot {

/// Empty if it cannot be read.
std::string read_file(const std::filesystem::path& path);
/// Throws MachineError.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace samebrot
