// A kernel that runs one instruction and nothing else, so that ptxas has nothing to fold or fuse.
#pragma once

#include "samples.hpp"

namespace samebrot::isa::test {

/// A module whose kernel `probe(columns, column_bytes)` does one sample in each thread. The columns
/// hold 64-bit values: the results', which start as zeros, and then the sources'.
std::string probe_ptx(const RecordedForm& form, const Operation& operation);

}  // namespace samebrot::isa::test
