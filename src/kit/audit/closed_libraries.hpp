// Host calls of NVIDIA's binary libraries, whose kernels are in nobody's PTX.
#pragma once

#include <string>
#include <string_view>

#include "audit/audit.hpp"
#include "audit/source_files.hpp"

namespace samebrot::audit {

/// Adds a finding for each call that computes. `text` is the file `path`, or preprocessed source.
void add_library_calls(std::string_view text, const std::string& path, SourceFiles& sources,
                       Report& report);

}  // namespace samebrot::audit
