#include "checks/findings.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <mutex>
#include <set>

#include "base/strings.hpp"
#include "base/system.hpp"
#include "device/stop.hpp"
#include "launcher/variables.hpp"
#include "machine/position.hpp"

namespace samebrot::checks {
namespace {

const char* name_of(Hazard hazard) {
  constexpr std::array names{"race",    "unwritten",   "barrier", "mask",
                             "overrun", "host-access", "atomic",  "error"};
  return names.at(static_cast<std::size_t>(hazard));
}

std::string text_of(const Finding& finding) {
  std::string text = finding.title;
  if (finding.hazard == Hazard::error) return text;
  if (!finding.kernel.empty())
    text += " in " + finding.kernel + ", launch " + std::to_string(finding.launch);
  text += '\n' + finding.story + '\n' + finding.advice;
  if (finding.count > 1) {
    text += "\nand " + with_commas(finding.count - 1) + " more at " +
            (finding.there.text.empty() ? "this line" : "these lines");
  }
  if (finding.here.is_in_ptx || finding.there.is_in_ptx)
    text += '\n' + std::string(machine::advice_on_lines);
  return text;
}

// The program may clear its environment.
const std::string& findings_file =
    *new std::string(environment_variable(launcher::hazards_variable));

bool append_record(const std::string& record) {
  std::ofstream file;
  // Unbuffered, so that the records of two processes do not mix.
  file.rdbuf()->pubsetbuf(nullptr, 0);
  // It is there already, unless its reader has gone.
  const std::filesystem::path path = path_from_utf8(findings_file);
  std::error_code unreachable;
  if (!std::filesystem::exists(path, unreachable)) return false;
  file.open(path, std::ios::binary | std::ios::app);
  return file.write(record.data(), std::ssize(record)).flush().good();
}

}  // namespace

std::string Finding::key() const {
  // One line of source may have become many of PTX, in an unrolled loop.
  if (here.is_in_ptx) return name_of(hazard) + title.substr(0, title.find('(')) + kernel;
  const auto [first, second] = std::minmax(here.text, there.text);
  return name_of(hazard) + first + '\n' + second;
}

void report(const Finding& finding) {
  static auto& mutex = *new std::mutex;
  static auto& reported = *new std::set<std::string>;
  const std::scoped_lock lock(mutex);
  if (!reported.insert(finding.key()).second) return;
  std::string record;
  for (const std::string& field :
       {std::string(name_of(finding.hazard)), finding.key(), path_to_utf8(own_program()),
        finding.kernel, std::to_string(finding.launch), finding.here.file,
        std::to_string(finding.here.line), finding.there.file, std::to_string(finding.there.line),
        text_of(finding)}) {
    record += field + '\0';
  }
  if (!append_record(record) && finding.hazard < Hazard::atomic)
    device::stop(device::Cause::fault, text_of(finding));
}

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

}  // namespace samebrot::checks
