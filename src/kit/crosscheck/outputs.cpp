#include "crosscheck/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "support/text.hpp"

namespace samebrot::crosscheck {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string_view>;

// One of a run's outputs. The first two are its streams, and the rest its files.
struct Channel {
  fs::path path, kept;
};

std::vector<Channel> channels_of(const Run& run) {
  std::vector<Channel> channels{{"standard output", run.output()},
                                {"standard error", run.errors()}};
  const fs::path here = fs::current_path();
  for (const auto& [path, kept] : run.files) {
    const fs::path relative = path.lexically_relative(here);
    channels.push_back({*relative.begin() == ".." ? path : relative, kept});
  }
  return channels;
}

// The other run's counterpart of each channel, or an empty one. Files that lie beside their
// programs, or have a time in their names, go by the order in which they were written.
std::vector<Channel> counterparts(const std::vector<Channel>& own, std::vector<Channel> others) {
  std::vector<Channel> found(own.size());
  for (std::size_t index = 0; index < own.size(); ++index) {
    const auto named = std::ranges::find(others, own[index].path, &Channel::path);
    if (named == others.end()) continue;
    found[index] = *named;
    others.erase(named);
  }
  auto next = others.begin();
  for (Channel& channel : found) {
    if (channel.kept.empty() && next != others.end()) channel = *next++;
  }
  return found;
}

bool is_text(std::string_view bytes) {
  constexpr std::size_t longest = std::size_t{256} << 20;
  return bytes.size() <= longest && bytes.find('\0') == std::string_view::npos;
}

// With the final line break as an empty last line, so that its absence shows.
Lines lines_of(const trace::MappedFile& file) {
  Lines lines = file.records('\n');
  if (file.text().ends_with('\n')) lines.emplace_back();
  return lines;
}

// Not within a word or a number, since programs have names as short as "a".
std::string replaced(std::string text, const std::string& old) {
  const auto is_inside = [&](std::size_t at) {
    return at != 0 && std::isalnum(static_cast<unsigned char>(text[at - 1])) != 0 &&
           std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  for (std::size_t at = 0; !old.empty() && (at = text.find(old, at)) != std::string::npos; ++at) {
    if (!is_inside(at) && !is_inside(at + old.size())) text.replace(at, old.size(), 1, '\0');
  }
  return text;
}

// Programs print their own paths and names.
bool are_alike(std::string_view a, std::string_view b, const Runs& runs) {
  if (a == b) return true;
  std::array<std::string, 2> lines{std::string(a), std::string(b)};
  const auto without = [&](const auto& part) {
    for (std::size_t side = 0; side < 2; ++side)
      lines[side] = replaced(lines[side], part(fs::path(runs[side]->program)));
    return lines[0] == lines[1];
  };
  return without([](const fs::path& path) { return fs::weakly_canonical(path); }) ||
         without([](const fs::path& path) { return path; }) || without([](const fs::path& path) {
           return path.parent_path() == "." ? "" : path.parent_path();
         }) ||
         without([](const fs::path& path) { return path.filename(); });
}

// One output of one build, and what its reruns have shown of it.
struct Output {
  explicit Output(const fs::path& kept) : file(kept) {
    if (is_text(file.text())) lines = lines_of(file);
  }

  void learn_from(const fs::path& rerun) {
    const trace::MappedFile again(rerun);
    if (again.text() == file.text()) return;
    varies = true;
    const Lines other = lines_of(again);
    std::multiset<std::string_view> unused(other.begin(), other.end());
    for (std::size_t index = 0; index < lines.size(); ++index) {
      const bool is_there = other.size() == lines.size() ? other[index] == lines[index]
                                                         : !unused.extract(lines[index]).empty();
      if (!is_there) varying.insert(index);
    }
  }

  trace::MappedFile file;
  Lines lines;
  bool varies = false;
  std::set<std::size_t> varying;
};

struct Comparison {
  std::optional<Finding> finding;
  std::vector<AsideLine> set_aside;
};

Comparison compare_lines(const std::string& where, const Output& a, const Output& b,
                         const Runs& runs) {
  Comparison result;
  const bool in_step = a.lines.size() == b.lines.size();
  for (std::size_t i = 0, j = 0; i < a.lines.size() || j < b.lines.size();) {
    const bool both = i < a.lines.size() && j < b.lines.size();
    if (both && are_alike(a.lines[i], b.lines[j], runs)) {
      ++i, ++j;
    } else if (a.varying.contains(i) || (in_step && b.varying.contains(j))) {
      result.set_aside.push_back({where, i + 1, std::string(a.lines[i])});
      ++i, j += in_step ? 1 : 0;
    } else if (b.varying.contains(j)) {
      result.set_aside.push_back({where, j + 1, std::string(b.lines[j])});
      ++j;
    } else {
      const auto shown = [](const Lines& lines, std::size_t index) {
        constexpr std::size_t longest = 200;
        return index < lines.size() ? std::string(lines[index].substr(0, longest))
                                    : "(no more lines)";
      };
      result.finding = {Cause::output,
                        fmt::format("line {} of {}", i + 1, where),
                        {"A: " + shown(a.lines, i), "B: " + shown(b.lines, j)}};
      break;
    }
  }
  return result;
}

Comparison compare(const std::string& where, const Output& a, const Output& b, const Runs& runs) {
  if (is_text(a.file.text()) && is_text(b.file.text())) return compare_lines(where, a, b, runs);
  if (a.varies || b.varies) {
    return {Finding{Cause::unrepeatable,
                    fmt::format("{} varies between two runs of {}", where, a.varies ? "A" : "B")},
            {}};
  }
  const std::string_view bytes = a.file.text();
  const auto at = std::ranges::mismatch(bytes, b.file.text()).in1 - bytes.begin();
  return {Finding{Cause::output, fmt::format("{}, from byte {}", where, at)}, {}};
}

// Run only when they are needed, by turns for A and B.
class Reruns {
 public:
  static constexpr std::size_t most = 4;

  explicit Reruns(Runner& runner) : runner_(runner) {}

  const Run& operator[](std::size_t index) {
    if (index == runs_.size()) {
      runs_.push_back(runner_.run(static_cast<Side>(index % 2), {.unsettle = index < 2}));
    }
    return *runs_[index];
  }

 private:
  Runner& runner_;
  std::vector<std::unique_ptr<const Run>> runs_;
};

Comparison compare_channel(const std::array<Channel, 2>& pair, const Runs& runs, Reruns& reruns) {
  if (trace::MappedFile(pair[0].kept).text() == trace::MappedFile(pair[1].kept).text()) return {};
  std::array<Output, 2> outputs{Output(pair[0].kept), Output(pair[1].kept)};
  for (std::size_t tries = 0;; ++tries) {
    Comparison result = compare(pair[0].path, outputs[0], outputs[1], runs);
    const bool is_steady = tries == 2 && !outputs[0].varies && !outputs[1].varies;
    if (!result.finding || result.finding->cause != Cause::output || is_steady ||
        tries == Reruns::most) {
      return result;
    }
    const std::size_t side = tries % 2;
    const std::vector<Channel> own = channels_of(*runs[side]);
    const auto place = std::ranges::find(own, pair[side].kept, &Channel::kept) - own.begin();
    const Run& rerun = reruns[tries];
    const fs::path again = counterparts(own, channels_of(rerun))[place].kept;
    // A run that broke off would make every line seem to vary.
    if (rerun.ending == runs[side]->ending && !again.empty()) outputs[side].learn_from(again);
  }
}

}  // namespace

std::optional<Finding> compare_outputs(Runner& runner, const Runs& runs, Report& report) {
  std::optional<Finding> first;
  Reruns reruns(runner);
  const std::vector<Channel> of_a = channels_of(*runs[0]), of_b = channels_of(*runs[1]);
  const std::vector<Channel> matched = counterparts(of_a, of_b);
  for (std::size_t index = 0; index < of_a.size(); ++index) {
    const std::string where = of_a[index].path;
    Comparison result = matched[index].kept.empty()
                            ? Comparison{Finding{Cause::output, "only A writes " + where}, {}}
                            : compare_channel({of_a[index], matched[index]}, runs, reruns);
    if (index >= 2) report.files.push_back({where, !result.finding});
    if (!matched[index].kept.empty() && matched[index].path != where) {
      report.notes.push_back(
          fmt::format("A's {} is compared with B's {}", where, matched[index].path.string()));
    }
    report.set_aside.insert(report.set_aside.end(), result.set_aside.begin(),
                            result.set_aside.end());
    if (!first) first = std::move(result.finding);
  }
  for (const Channel& channel : of_b) {
    if (std::ranges::count(matched, channel.kept, &Channel::kept) != 0) continue;
    report.files.push_back({channel.path, false});
    if (!first) first = {Cause::output, "only B writes " + channel.path.string()};
  }
  if (!first && runs[0]->ending != runs[1]->ending) {
    first = {Cause::output, fmt::format("A exits with {}, and B with {}", runs[0]->ending.code,
                                        runs[1]->ending.code)};
  }
  return first;
}

void keep_outputs(const Runs& runs, const fs::path& folder) {
  for (const auto& run : runs) {
    const std::string letter = letter_of(run->side);
    const std::vector<Channel> channels = channels_of(*run);
    for (std::size_t index = 0; index < channels.size(); ++index) {
      const fs::path target =
          index < 2 ? folder / (letter + "." + channels[index].kept.filename().string())
                    : folder / letter / channels[index].path.relative_path();
      fs::create_directories(target.parent_path());
      fs::copy_file(channels[index].kept, target, fs::copy_options::overwrite_existing);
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
