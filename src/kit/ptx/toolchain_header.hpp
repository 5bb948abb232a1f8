// Tells the headers of a compiler or a CUDA toolkit from the user's own source.
#pragma once

#include <filesystem>
#include <string>

namespace samebrot::ptx {

/// A toolkit on this machine is known wherever it is; one elsewhere, by its usual folders and
/// names. clang leaves out the folders that a path shares with the build's. Such a path is looked
/// for above `neighbour`, another file of its module, and above the working folder.
bool is_toolchain_header(std::string path, const std::string& neighbour);

/// Where that path is on this machine, looked for in the same way; empty if nowhere.
std::filesystem::path locate_source(std::string path, const std::string& neighbour);

}  // namespace samebrot::ptx
