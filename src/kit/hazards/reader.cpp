#include "hazards/reader.hpp"

#include <algorithm>

#include "audit/source_files.hpp"
#include "base/whole_file.hpp"
#include "ptx/line_table.hpp"
#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot::hazards {
namespace {

constexpr std::size_t fields_of_a_record = 10;

Found take_record(std::string_view& records) {
  const auto text = [&] { return std::string(take_until(records, '\0')); };
  const auto number = [&] { return ptx::parse_number(text()).value_or(0); };
  Found found{*audit::parse_hazards(text()).begin(),
              text(),
              text(),
              text(),
              number(),
              {text(), number()},
              {text(), number()},
              {}};
  for (std::string_view lines = take_until(records, '\0'); !lines.empty();)
    found.lines.push_back(printable(take_until(lines, '\n')));
  return found;
}

}  // namespace

launcher::Checks Options::for_run(const std::filesystem::path& file) const {
  return {checks ? file : "", checks && !allowed.contains(Hazard::host_access)};
}

bool is_accepted_at(const Place& place, Hazard hazard) {
  return place.line != 0 && audit::SourceFiles(place.file).accepts(place.file, place.line, hazard);
}

std::vector<Found> Reader::read_new(const std::filesystem::path& file) {
  const std::string bytes = read_file(file);
  std::string_view records = bytes;
  std::vector<Found> all;
  // The last may be only half written.
  for (auto left = static_cast<std::size_t>(std::ranges::count(bytes, '\0')) / fields_of_a_record;
       left != 0; --left) {
    Found found = take_record(records);
    if (options_.allowed.contains(found.hazard) || !keys_.insert(found.key).second) continue;
    try {
      // The program has ended there, as it would with a GPU, whatever a comment says.
      if (found.hazard != Hazard::host_access && found.hazard != Hazard::error &&
          (is_accepted_at(found.here, found.hazard) || is_accepted_at(found.there, found.hazard)))
        continue;
    } catch (const InputError& error) {
      found.lines.push_back(printable(error.what()));
    }
    all.push_back(std::move(found));
  }
  return all;
}

}  // namespace samebrot::hazards
