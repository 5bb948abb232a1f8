// Standard output and standard error.
#pragma once

#include <string_view>

#include "support/byte_sink.hpp"

namespace samebrot::cli {

/// Writes results to standard output. Throws MachineError if they cannot be written.
void print(std::string_view text);
void print_bytes(ByteSpan bytes);

/// Writes "samebrot: <message>" to standard error, as one line with no control character in it.
void print_notice(std::string_view message);

}  // namespace samebrot::cli
