// Standard output and standard error.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "support/byte_sink.hpp"

namespace samebrot::cli {

using Json = nlohmann::ordered_json;

/// What --json prints.
std::string json_text(const Json& report);
Json text_or_null(const std::string& text);

/// For a command that writes a file to standard output: print() then goes to standard error.
void leave_standard_output_to_a_file();

/// Writes results to standard output. Throws MachineError if they cannot be written.
void print(std::string_view text);
void print_bytes(ByteSpan bytes);

/// Writes "samebrot: <message>" to standard error, as one line with no control character in it.
void print_notice(std::string_view message);

}  // namespace samebrot::cli
