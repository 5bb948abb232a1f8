// Checked writing to the standard streams.
#include "cli/console.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>
#include <system_error>

#include "samebrot/error.hpp"

namespace samebrot::cli {
namespace {

bool standard_output_is_taken = false;

}  // namespace

std::string json_text(const Json& report) {
  // A file's name need not be valid UTF-8.
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

void leave_standard_output_to_a_file() { standard_output_is_taken = true; }

void print(std::string_view text) {
  if (standard_output_is_taken) {
    std::fwrite(text.data(), 1, text.size(), stderr);
  } else {
    print_bytes(bytes_of(text));
  }
}

void print_bytes(ByteSpan bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() ||
      std::fflush(stdout) != 0) {
    const int cause = errno;
    throw MachineError("cannot write to standard output: " +
                       std::generic_category().message(cause));
  }
}

void print_notice(std::string_view message) {
  std::string line = "samebrot: ";
  for (const char c : message) {
    const auto byte = static_cast<unsigned char>(c);
    line += byte < 0x20 || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  line += '\n';
  std::fputs(line.c_str(), stderr);
}

}  // namespace samebrot::cli
