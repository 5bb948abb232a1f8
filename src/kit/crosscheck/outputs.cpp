#include "crosscheck/outputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <unordered_map>

#include "crosscheck/descendants.hpp"
#include "crosscheck/texts.hpp"
#include "support/text.hpp"
#include "trace/jumps.hpp"

namespace samebrot::crosscheck {
namespace {

namespace fs = std::filesystem;
using Kind = view::Change::Kind;

// One of a run's outputs: a stream, or a change to the files.
struct Channel {
  /// As in "standard output", or a path, which is relative inside the working folder.
  std::string name;
  view::Change change;
  bool is_stream = false;
};
using Channels = std::vector<Channel>;
using Pair = std::array<const Channel*, 2>;

Channels channels_of(const Run& run) {
  Channels channels;
  for (const int stream : run.streams) {
    const std::string name = stream == 1   ? "standard output"
                             : stream == 2 ? "standard error"
                                           : fmt::format("descriptor {}", stream);
    channels.push_back({name, {.path = "", .kept = run.folder / stream_file(stream)}, true});
  }
  const fs::path here = fs::current_path();
  for (const view::Change& change : run.changes) {
    const fs::path relative = change.path.lexically_relative(here);
    channels.push_back({*relative.begin() == ".." ? change.path : relative, change});
  }
  return channels;
}

// Without the files that --ignore covers, whose names go to `left_out`.
Channels compared_channels_of(const Run& run, const Ignored& ignored,
                              std::set<std::string>& left_out) {
  Channels channels = channels_of(run);
  std::erase_if(channels, [&](const Channel& channel) {
    if (channel.is_stream || !ignored.covers_file(channel.name)) return false;
    left_out.insert(channel.name);
    return true;
  });
  return channels;
}

// The other run's counterpart of each channel, or null. Files that lie beside their programs, or
// have a time in their names, go by the order in which they were written.
std::vector<const Channel*> counterparts(const Channels& own, const Channels& others) {
  std::array<std::unordered_map<std::string_view, const Channel*>, 2> unpaired;
  for (const Channel& other : others) unpaired[other.is_stream ? 1 : 0][other.name] = &other;
  std::vector<const Channel*> found;
  for (const Channel& channel : own) {
    const auto named = unpaired[channel.is_stream ? 1 : 0].extract(channel.name);
    found.push_back(named ? named.mapped() : nullptr);
  }
  std::map<Kind, std::deque<const Channel*>> waiting;
  for (const Channel& other : others) {
    if (!other.is_stream && unpaired[0].contains(other.name))
      waiting[other.change.kind].push_back(&other);
  }
  for (std::size_t index = 0; index < own.size(); ++index) {
    std::deque<const Channel*>& of_kind = waiting[own[index].change.kind];
    if (found[index] != nullptr || of_kind.empty()) continue;
    found[index] = of_kind.front();
    of_kind.pop_front();
  }
  return found;
}

// A build's second run, which shows what varies by itself.
struct Rerun {
  std::unique_ptr<const Run> run;
  Channels channels;
  Words words;
  /// For each channel of the first run.
  std::vector<const Channel*> counterparts;
  /// A run that broke off would make everything seem to vary.
  bool is_sound = false;
  /// Of the clocks.
  long readings = 0;
  Text::Trust trust = Text::Trust::all;
};

// Run only when they are needed. In the first round the clocks keep time. In the next they leap, so
// that the coarsest timing varies, and then they barely jump, for programs that do not bear that.
// In the last they leap further, which moves a timing again, but not what a time limit decides.
class OutputReruns {
 public:
  static constexpr std::size_t plain = 0, leaping = 1, further = 3, rounds = 4;

  OutputReruns(Runner& runner, const Runs& runs, const std::array<Channels, 2>& channels)
      : runner_(runner), runs_(runs), channels_(channels) {}

  const Rerun& of(std::size_t side, std::size_t round) {
    Rerun& rerun = reruns_[side][round];
    if (rerun.run) return rerun;
    const bool leaps = round == leaping || round == further;
    const long leap = 1'113'037 * static_cast<long>(side + round);
    const trace::Jumps jumps{std::array{0L, leap, 13'037L, leap}.at(round),
                             leaps ? std::numeric_limits<int>::max() : 64};
    const auto prepare = [&](const fs::path& folder) {
      trace::save_all<trace::Jumps>(folder / trace::Jumps::file, {&jumps, 1});
    };
    // A wait for a time of day could last as long as all the leaps.
    const double timeout = leaps ? 10 + 5 * runs_[side]->seconds : 0;
    rerun.run = runner_.run(runs_[side]->side, {.unsettle = true}, prepare, timeout);
    rerun.readings =
        trace::MappedFile(rerun.run->folder / trace::Jumps::file).as<trace::Jumps>()[0].made;
    std::set<std::string> left_out;
    rerun.channels = compared_channels_of(*rerun.run, runner_.ignored(), left_out);
    rerun.words = random_words_in(rerun.run->trail.temporary_names);
    rerun.counterparts = counterparts(channels_[side], rerun.channels);
    rerun.is_sound = rerun.run->ending == runs_[side]->ending;
    if (round == plain) return rerun;
    // A loop that the jumps bring to its time limit looks at the clock less often.
    const bool does_other_work =
        rerun.readings < reruns_[side][plain].readings ||
        (runs_[0]->launches == runs_[1]->launches && rerun.run->launches != runs_[side]->launches);
    rerun.trust = does_other_work ? Text::Trust::coarse_timings : Text::Trust::if_moved_twice;
    return rerun;
  }

  [[nodiscard]] const Channel* counterpart(const Rerun& rerun, std::size_t side,
                                           const Channel& channel) const {
    return rerun.counterparts[static_cast<std::size_t>(&channel - channels_[side].data())];
  }

 private:
  Runner& runner_;
  const Runs& runs_;
  const std::array<Channels, 2>& channels_;
  std::array<std::array<Rerun, rounds>, 2> reruns_;
};

// What is compared of a channel: its name, or what it holds.
class Bytes {
 public:
  enum class Part : std::uint8_t { name, contents, addition };

  Bytes(const Channel& channel, Part part) {
    if (part == Part::name) {
      text = channel.name;
    } else if (channel.change.kind != Kind::file) {
      text = channel.change.target;
    } else {
      text = file_.emplace(channel.change.kept).text();
      if (part == Part::addition)
        text.remove_prefix(std::min(channel.change.added_from.value_or(0), text.size()));
    }
  }

  [[nodiscard]] bool is_text() const {
    constexpr std::size_t longest = std::size_t{256} << 20;
    return text.size() <= longest && text.find('\0') == std::string_view::npos;
  }

  std::string_view text;

 private:
  std::optional<trace::MappedFile> file_;
};

std::string deed_of(const Channel& channel) {
  constexpr std::array verbs{"writes", "makes the link", "makes the folder", "removes"};
  return fmt::format("{} {}", verbs.at(static_cast<std::size_t>(channel.change.kind)),
                     channel.name);
}

Finding unrepeatable(Finding finding) {
  finding.cause = Cause::unrepeatable;
  finding.details.emplace_back("two runs of one build differ there too");
  return finding;
}

class Judge {
 public:
  Judge(Runner& runner, const Runs& runs, const std::array<Channels, 2>& channels)
      : runs_(runs),
        ignored_(runner.ignored()),
        spellings_(runs),
        words_{random_words_in(runs[0]->trail.temporary_names),
               random_words_in(runs[1]->trail.temporary_names)},
        reruns_(runner, runs, channels) {}

  Comparison compare(const Pair& pair) {
    if (pair[0] == nullptr || pair[1] == nullptr) return {lone_deed(pair)};
    const view::Change &a = pair[0]->change, &b = pair[1]->change;
    const Finding other_deeds{Cause::output,
                              fmt::format("A {}, and B {}", deed_of(*pair[0]), deed_of(*pair[1]))};
    if (a.kind != b.kind) return {other_deeds};
    Comparison of_names = compare_part(pair, Bytes::Part::name, "the name of " + pair[0]->name);
    if (of_names.finding) {
      const bool varies = of_names.finding->cause == Cause::unrepeatable;
      return {varies ? unrepeatable(other_deeds) : other_deeds};
    }
    // Others may add to a log too, between the runs.
    const bool adds = a.added_from && b.added_from;
    Comparison result =
        compare_part(pair, adds ? Bytes::Part::addition : Bytes::Part::contents,
                     (adds && *a.added_from != 0 ? "what is added to " : "") + pair[0]->name);
    if (!result.finding && a.is_executable != b.is_executable) {
      result.finding = {Cause::output, fmt::format("only {} makes {} executable",
                                                   a.is_executable ? "A" : "B", pair[0]->name)};
    }
    result.set_aside.insert(result.set_aside.begin(), of_names.set_aside.begin(),
                            of_names.set_aside.end());
    return result;
  }

  std::optional<Finding> compare_endings() {
    if (runs_[0]->ending == runs_[1]->ending) return std::nullopt;
    const Finding finding{Cause::output, fmt::format("A exits with {}, and B with {}",
                                                     runs_[0]->ending.code, runs_[1]->ending.code)};
    const bool repeats = reruns_.of(0, plain).is_sound && reruns_.of(1, plain).is_sound;
    return repeats ? finding : unrepeatable(finding);
  }

 private:
  static constexpr std::size_t plain = OutputReruns::plain;

  Finding lone_deed(const Pair& pair) {
    const std::size_t side = pair[0] == nullptr ? 1 : 0;
    const Channel& channel = *pair[side];
    const Finding finding{
        Cause::output, fmt::format("only {} {}", letter_of(runs_[side]->side), deed_of(channel))};
    const Rerun& rerun = reruns_.of(side, plain);
    const bool is_gone = rerun.is_sound && reruns_.counterpart(rerun, side, channel) == nullptr;
    return is_gone ? unrepeatable(finding) : finding;
  }

  Comparison compare_part(const Pair& pair, Bytes::Part part, const std::string& where) {
    const std::array<Bytes, 2> bytes{Bytes(*pair[0], part), Bytes(*pair[1], part)};
    if (bytes[0].text == bytes[1].text) return {};
    const bool is_text = bytes[0].is_text() && bytes[1].is_text();
    std::array<Text, 2> texts{Text(is_text ? bytes[0].text : "", ignored_, words_[0]),
                              Text(is_text ? bytes[1].text : "", ignored_, words_[1])};
    Comparison result = compare_texts(where, texts[0], texts[1], spellings_);
    if (!is_text) {
      const auto at = std::ranges::mismatch(bytes[0].text, bytes[1].text).in1;
      result.finding = {Cause::output,
                        fmt::format("{}, from byte {}", where, at - bytes[0].text.begin())};
    }
    for (std::size_t round = 0; result.finding && round < OutputReruns::rounds; ++round) {
      if (round == OutputReruns::further && result.finding->cause != Cause::unrepeatable) break;
      bool is_steady = round == OutputReruns::leaping;
      for (const std::size_t side : {0, 1}) {
        const Rerun& rerun = reruns_.of(side, round);
        const Channel* const counterpart = reruns_.counterpart(rerun, side, *pair[side]);
        if (!rerun.is_sound || counterpart == nullptr ||
            (rerun.trust == Text::Trust::coarse_timings && !is_text)) {
          is_steady = false;
          continue;
        }
        const Bytes again(*counterpart, part);
        if (again.text == bytes[side].text) continue;
        if (!is_text) {
          Finding finding{Cause::unrepeatable, fmt::format("{} varies between two runs of {}",
                                                           where, letter_of(runs_[side]->side))};
          if (!pair[side]->is_stream)
            finding.fix = "if that is meant to vary, pass --ignore with the file's name";
          return {finding};
        }
        is_steady = false;
        texts[side].learn_from(Text(again.text, ignored_, rerun.words), rerun.trust);
      }
      if (is_steady) break;
      if (is_text) result = compare_texts(where, texts[0], texts[1], spellings_);
    }
    if (result.finding && result.finding->cause == Cause::unrepeatable) {
      result.finding = unrepeatable(*result.finding);
      result.finding->fix = "if that is meant to vary, pass --ignore with a pattern for it";
    }
    return result;
  }

  const Runs& runs_;
  const Ignored& ignored_;
  Spellings spellings_;
  std::array<Words, 2> words_;
  OutputReruns reruns_;
};

std::vector<Pair> pairs_of(const std::array<Channels, 2>& channels) {
  std::vector<Pair> pairs;
  const std::vector<const Channel*> matched = counterparts(channels[0], channels[1]);
  pairs.reserve(matched.size());
  for (std::size_t index = 0; index < matched.size(); ++index)
    pairs.push_back({&channels[0][index], matched[index]});
  const std::set<const Channel*> taken(matched.begin(), matched.end());
  for (const Channel& channel : channels[1]) {
    if (!taken.contains(&channel)) pairs.push_back({nullptr, &channel});
  }
  return pairs;
}

// One note for all of a sort, however many files there are.
void note_first(Report& report, const std::vector<std::string>& remarks) {
  if (remarks.empty()) return;
  report.notes.push_back(remarks.size() == 1
                             ? remarks[0]
                             : fmt::format("{}; likewise {} more", remarks[0], remarks.size() - 1));
}

}  // namespace

std::optional<Finding> compare_outputs(Runner& runner, const Runs& runs, Report& report) {
  std::set<std::string> left_out;
  const std::array channels{compared_channels_of(*runs[0], runner.ignored(), left_out),
                            compared_channels_of(*runs[1], runner.ignored(), left_out)};
  Judge judge(runner, runs, channels);
  std::optional<Finding> first;
  std::vector<std::string> renamed, outside;
  for (const Pair& pair : pairs_of(channels)) {
    Comparison result = judge.compare(pair);
    const Channel& channel = *pair[pair[0] == nullptr ? 1 : 0];
    if (!channel.is_stream && (channel.change.kind != Kind::folder || result.finding))
      report.files.push_back({channel.name, !result.finding});
    if (!result.finding && pair[0]->name != pair[1]->name)
      renamed.push_back(fmt::format("A's {} is compared with B's {}", channel.name, pair[1]->name));
    if (channel.name.starts_with('/')) {
      outside.push_back(
          fmt::format("outside the working folder, the program {}, in its private view only",
                      deed_of(channel)));
    }
    report.set_aside.insert(report.set_aside.end(), result.set_aside.begin(),
                            result.set_aside.end());
    if (!first) first = std::move(result.finding);
  }
  if (!left_out.empty())
    note_first(report, {left_out.size(), *left_out.begin() + " is left out, as asked"});
  note_first(report, renamed);
  note_first(report, outside);
  std::set<std::string> ended = runs[0]->ending.ended;
  ended.insert(runs[1]->ending.ended.begin(), runs[1]->ending.ended.end());
  if (!ended.empty()) {
    report.notes.push_back(fmt::format(
        "idle processes that the runs left behind were ended ({}), so what they would do more "
        "than {} seconds later is not compared",
        fmt::join(ended, ", "), Descendants::most_seconds));
  }
  return first ? first : judge.compare_endings();
}

std::optional<std::string> unfinished_output(const Runs& runs) {
  for (const auto& run : runs) {
    if (!run->ending.is_cut_off) continue;
    return fmt::format(
        "{} leaves a process behind that is still at work {} seconds later, so its output may be "
        "incomplete: have the program wait for that process, or end it",
        letter_of(run->side), Descendants::most_seconds);
  }
  if (runs[0]->ending.ended.empty() == runs[1]->ending.ended.empty()) return std::nullopt;
  const Run& run = *runs[runs[0]->ending.ended.empty() ? 1 : 0];
  return fmt::format(
      "only {} leaves a process behind that had to be ended ({}), so its output may be "
      "incomplete: have the program wait for that process, or end it",
      letter_of(run.side), fmt::join(run.ending.ended, ", "));
}

void keep_outputs(const Runs& runs, const fs::path& folder) {
  for (const auto& run : runs) {
    const std::string letter = letter_of(run->side);
    for (const auto& [name, change, is_stream] : channels_of(*run)) {
      if (change.kind != Kind::file) continue;
      const fs::path target = is_stream ? folder / (letter + "." + change.kept.filename().string())
                                        : folder / letter / fs::path(name).relative_path();
      fs::create_directories(target.parent_path());
      fs::copy_file(change.kept, target, fs::copy_options::overwrite_existing);
    }
  }
}

std::string last_words(const Run& run) {
  for (const fs::path& stream : {run.errors(), run.output()}) {
    const trace::MappedFile file(stream);
    const std::string_view text = trim(file.text());
    constexpr std::size_t longest = 300;
    if (!text.empty()) return std::string(text.substr(text.rfind('\n') + 1, longest));
  }
  return {};
}

}  // namespace samebrot::crosscheck
