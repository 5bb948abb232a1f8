// Compares the device memory that two runs read back.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "crosscheck/run.hpp"

namespace samebrot::crosscheck {

/// The name of the first buffer that reads back differently. Unless `whole`, the runs may have been
/// cut short.
std::optional<std::string> first_other_read_back(const Run& a, const Run& b, bool whole);

/// Of surveys: the first buffer that holds other results, which the host may have read unnoticed.
std::optional<std::string> first_other_unsure_write(const Run& a, const Run& b);

/// Whether the host's own writes there may have been taken for a closed library's results.
bool has_unknown_writer(const Run& survey, const std::string& buffer);

using BufferNames = std::set<std::string>;

/// The buffers that one run read back with bytes that the other never had, be they pointers or
/// padding. Bytes that may have been changing as they were read count only if `racing`.
BufferNames with_other_bytes(const Run& a, const Run& b, bool racing);

/// Of a survey: the buffers in which the host read results of kernels, and no pointers.
BufferNames with_plain_results(const Run& survey);

}  // namespace samebrot::crosscheck
