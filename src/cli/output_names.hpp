// Whether an output's name fits what will be written to it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace samebrot::cli {

/// Throws InputError if the name ends as those of a well-known format do, and that is not
/// `extension`, such as ".png". A name with no extension, or an unknown one, passes.
void check_extension(const std::string& option, const std::filesystem::path& path,
                     std::string_view extension);

/// Throws InputError if a folder that does not exist yet is named like a video.
void check_film_folder_name(const std::filesystem::path& folder);

}  // namespace samebrot::cli
