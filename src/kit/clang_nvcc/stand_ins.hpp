// Has clang read corrected copies in the place of a project's files, under those files' names.
#pragma once

#include "clang.hpp"

namespace samebrot::clang_nvcc {

/// Adds to `command` a stand-in for `source`, and for each header that it includes from outside the
/// toolkit, where `with_clang_branches` or `respelled` changes the file. If respelling would change
/// the program, as in a macro's argument that becomes a string, the source's stand-in is instead
/// the source with its macros expanded.
void add_respelled_files(Session& session, const Clang& clang, const Toolkit& toolkit,
                         const std::string& source, Words& command);

/// What `command` reads for `file`.
std::string text_for(const std::string& file, const Words& command);

/// Makes `command` read `text` for `file`, in the place of any earlier stand-in.
void stand_in(Session& session, const std::string& file, std::string_view text, Words& command);

}  // namespace samebrot::clang_nvcc
