#include "crosscheck/source_lines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "crosscheck/divergence.hpp"
#include "ptx/line_table.hpp"
#include "ptx/toolchain_header.hpp"
#include "support/text.hpp"

namespace samebrot::crosscheck {
namespace {

namespace fs = std::filesystem;
namespace file = trace::file;

struct Instruction {
  std::string opcode;
  std::optional<Place> place;
};

// A run that has reported its stores to the differing bytes.
struct Watch {
  Watch(std::unique_ptr<const Run> of, std::uint64_t first_byte) : run(std::move(of)) {
    const trace::MappedFile named(run->folder / file::sites);
    for (std::string_view record : named.records()) {
      const auto number = [&] { return ptx::parse_number(take_until(record, ' ')).value_or(0); };
      Instruction& site = sites[static_cast<trace::Site>(number())];
      const std::uint64_t line = number();
      site.opcode = take_until(record, ' ');
      if (line != 0) site.place = Place{std::string(record), line};
    }
    for (const Event& event : run->events()) {
      if (event.kind == Event::Kind::store)
        (event.values[1] == first_byte ? stores : others).push_back(&event);
    }
  }

  std::unique_ptr<const Run> run;
  std::map<trace::Site, Instruction> sites;
  /// To the first differing byte, and to the rest.
  std::vector<const Event*> stores, others;
};

// The last of each; but where atomics add up, the first after which the sums differ.
std::array<const Event*, 2> telling_stores(const Watch& a, const Watch& b) {
  const auto last = [](const Watch& watch) {
    return watch.stores.empty() ? nullptr : watch.stores.back();
  };
  if (a.stores.size() != b.stores.size() || a.stores.empty() ||
      ptx::opcode_of(a.sites.at(last(a)->subject).opcode).is(ptx::Op::st)) {
    return {last(a), last(b)};
  }
  const auto [in_a, in_b] = std::ranges::mismatch(
      a.stores, b.stores, {}, [](const Event* store) { return store->values[2] & 0xFF; },
      [](const Event* store) { return store->values[2] & 0xFF; });
  if (in_a == a.stores.end()) return {last(a), last(b)};
  return {*in_a, *in_b};
}

// The first, unless only the second is in the user's source: clang's PTX places a call of CUDA's
// functions in its own header.
std::optional<Place> more_telling(const std::optional<Place>& first,
                                  const std::optional<Place>& second) {
  const auto is_users = [](const std::optional<Place>& place) {
    return place && !ptx::is_toolchain_header(place->file, place->file);
  };
  return !first || (!is_users(first) && is_users(second)) ? second : first;
}

std::string place_text(const Place& place) {
  const fs::path path = fs::path(place.file).lexically_normal();
  const fs::path relative = path.lexically_relative(fs::current_path());
  const bool is_below = !relative.empty() && *relative.begin() != "..";
  return fmt::format("{}:{}", (is_below ? relative : path).string(), place.line);
}

void quote(const Place& place, std::vector<std::string>& details) {
  std::error_code error;
  if (!fs::is_regular_file(place.file, error)) return;
  std::ifstream source(place.file);
  std::string line;
  for (std::uint64_t number = 0; number < place.line; ++number) std::getline(source, line);
  constexpr std::size_t longest = 160;
  if (source)
    details.push_back(fmt::format("{:>6} | {}", place.line, trim(line).substr(0, longest)));
}

History history_of(const trace::MappedFile& computed, const Event& store, const Watch& watch,
                   const Launch& focus, const Difference& output) {
  const trace::MappedFile after(focus.run->folder / file::of(output.key, file::after));
  History history{computed.as<trace::Computation>(),
                  static_cast<std::uint16_t>(store.values[0] % trace::threads_in_a_block)};
  const std::size_t start = output.first / 8 * 8;
  if (start < after.bytes().size()) {
    std::memcpy(&history.stored, &after.bytes()[start],
                std::min<std::size_t>(8, after.bytes().size() - start));
  }
  history.first_byte = static_cast<unsigned>(output.first % 8);
  const ptx::Type type = ptx::opcode_of(watch.sites.at(store.subject).opcode).type();
  history.store_bytes = width(type) == 8 ? 1 : width(type) == 16 ? 2 : 4;
  return history;
}

void add_other_lines(const std::array<Watch, 2>& watches, SourceLines& lines) {
  std::vector<std::string> places;
  for (const Watch& watch : watches) {
    for (const Event* store : watch.others) {
      const std::optional<Place>& place = watch.sites.at(store->subject).place;
      if (!place || (lines.stored && place->line == lines.stored->line)) continue;
      places.push_back(place_text(*place));
    }
    if (!watch.others.empty() || !watch.stores.empty()) break;
  }
  std::ranges::sort(places, {},
                    [](const std::string& place) { return std::pair(place.size(), place); });
  places.erase(std::unique(places.begin(), places.end()), places.end());
  places.resize(std::min<std::size_t>(places.size(), 8));
  if (!places.empty()) {
    lines.details.push_back(
        fmt::format("other values that differ are stored at {}", fmt::join(places, ", ")));
  }
}

}  // namespace

SourceLines find_source_lines(Runner& runner, const Difference& output, const Launch& a,
                              const Launch& b, const LineSearch& search) {
  const auto watch = [&](Side side, const Event* followed) {
    const bool transplant = side == Side::b && search.give_to_b;
    const trace::Plan plan{.survey = true,
                           .transplant = transplant,
                           .last_launch = a.number,
                           .host_thread = a.host_thread(),
                           .watch = true,
                           .watched = output.key,
                           .follow = followed != nullptr,
                           .thread = followed != nullptr ? followed->values[0] : 0};
    const auto prepare = [&](const fs::path& folder) {
      output.bytes.save(folder / file::watched);
      if (transplant) search.give_to_b(folder);
    };
    return Watch(runner.run(side, plan, prepare), output.first);
  };
  const std::array<Watch, 2> watches{watch(Side::a, nullptr), watch(Side::b, nullptr)};
  const std::array<const Event*, 2> stores = telling_stores(watches[0], watches[1]);

  SourceLines lines;
  std::string text;
  for (const std::size_t side : {1, 0}) {
    if (stores[side] == nullptr) continue;
    const Instruction& store = watches[side].sites.at(stores[side]->subject);
    lines.store_opcode = store.opcode;
    lines.stored = more_telling(store.place, lines.stored);
  }
  if (lines.stored) text = "stored at " + place_text(*lines.stored);
  const auto add = [&](const std::string& clause) { text += (text.empty() ? "" : "; ") + clause; };

  if (stores[0] == nullptr || stores[1] == nullptr) {
    const Launch& idle = stores[0] == nullptr ? a : b;
    add(fmt::format("{} never stores it", letter_of(idle.run->side)));
    if (idle.outputs().empty() && search.finds_divergence) {
      lines.fix =
          "nvcc drops a kernel's call of host code, such as std::min, with only a warning: " +
          fix_with_kit("samebrot::portable");
    }
  } else if (search.finds_divergence) {
    const Watch in_a = watch(Side::a, stores[0]), in_b = watch(Side::b, stores[1]);
    const trace::MappedFile by_a(in_a.run->folder / file::computed),
        by_b(in_b.run->folder / file::computed);
    if (const auto divergence =
            find_divergence(history_of(by_a, *stores[0], watches[0], a, output),
                            history_of(by_b, *stores[1], watches[1], b, output))) {
      const Instruction at_a = divergence->in_a ? in_a.sites.at(*divergence->in_a) : Instruction();
      const Instruction at_b = divergence->in_b ? in_b.sites.at(*divergence->in_b) : Instruction();
      const Reason reason =
          explain_divergence(ptx::opcode_of(at_a.opcode), ptx::opcode_of(at_b.opcode));
      lines.diverged = reason.is_in_b ? more_telling(at_b.place, at_a.place)
                                      : more_telling(at_a.place, at_b.place);
      lines.fix = reason.fix;
      add(fmt::format("the builds diverge {}where {}",
                      lines.diverged ? "at " + place_text(*lines.diverged) + ", " : "",
                      reason.text));
    } else {
      add("no one instruction explains it: a compiler may have worked the value out beforehand, or "
          "another block made it");
    }
  }
  if (!text.empty()) lines.details.push_back(text);
  if (const auto& shown = lines.diverged ? lines.diverged : lines.stored)
    quote(*shown, lines.details);
  if (search.finds_divergence) add_other_lines(watches, lines);
  if (!lines.stored && !lines.diverged) {
    lines.details.emplace_back(
        "for source lines, build with nvcc -lineinfo and clang -gline-tables-only");
  }
  return lines;
}

}  // namespace samebrot::crosscheck
