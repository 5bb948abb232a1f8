#include "crosscheck/spellings.hpp"

#include <algorithm>
#include <cctype>
#include <ctime>
#include <map>

#include "support/text.hpp"

namespace samebrot::crosscheck {
namespace {

namespace fs = std::filesystem;

bool has_letter(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char byte) { return std::isalpha(byte) != 0; });
}

// A name that could be a number counts only inside a path.
bool is_name(const std::string& path) {
  return has_letter(path) || path.starts_with('/') || path.starts_with("./");
}

// Of the paths that only one run has, those of one name go together, and the others in order.
std::vector<std::array<fs::path, 2>> pairs_of(const std::set<std::string>& a,
                                              const std::set<std::string>& b) {
  std::multimap<fs::path, fs::path> waiting;
  for (const fs::path path : b) {
    if (!a.contains(path)) waiting.emplace(path.filename(), path);
  }
  std::vector<std::array<fs::path, 2>> pairs;
  std::vector<fs::path> left;
  for (const fs::path path : a) {
    if (b.contains(path)) continue;
    const auto namesake = waiting.lower_bound(path.filename());
    if (namesake == waiting.end() || namesake->first != path.filename()) {
      left.push_back(path);
    } else {
      pairs.push_back({path, waiting.extract(namesake).mapped()});
    }
  }
  std::set<fs::path> others;
  for (const auto& [name, path] : waiting) others.insert(path);
  for (const fs::path& path : left) {
    if (!others.empty()) pairs.push_back({path, others.extract(others.begin()).value()});
  }
  return pairs;
}

// The reruns make seconds vary, but not what is coarser.
constexpr std::array time_formats{
    "%H:%M",       "%I:%M",       "%I:%M %p",     "%-I:%M %p", "%FT%H:%M", "%F_%H-%M", "%Y%m%d%H%M",
    "%Y%m%d-%H%M", "%Y%m%d_%H%M", "%F",           "%Y%m%d",    "%Y/%m/%d", "%m/%d/%Y", "%D",
    "%d/%m/%Y",    "%d.%m.%Y",    "%b %d",        "%b %e",     "%B %-d",   "%a %b %d", "%a %b %e",
    "%d %b %Y",    "%a %d %b %Y", "%a, %d %b %Y", "%Y"};

std::set<std::string> times_of(const Run& run, const char* format) {
  constexpr std::time_t minute = 60;
  std::set<std::string> times;
  for (std::time_t at = run.started; at < run.ended + minute; at += minute) {
    const std::time_t time = std::min(at, run.ended);
    for (const auto split : {localtime_r, gmtime_r}) {
      std::tm parts{};
      std::array<char, 64> text{};
      times.emplace(text.data(),
                    std::strftime(text.data(), text.size(), format, split(&time, &parts)));
    }
  }
  return times;
}

}  // namespace

Spellings::Spellings(const Runs& runs) {
  add_programs(runs[0]->program, runs[1]->program);
  for (const auto paths : {&view::Trail::programs, &view::Trail::folders}) {
    for (const auto& [a, b] : pairs_of(runs[0]->trail.*paths, runs[1]->trail.*paths))
      add_paths(a, b);
  }
  for (const char* format : time_formats) {
    const std::array times{times_of(*runs[0], format), times_of(*runs[1], format)};
    if (times[0].size() > 1 || times[0] != times[1]) times_.push_back(times);
  }
}

void Spellings::add(const std::string& of_a, const std::string& of_b) {
  if (of_a != of_b && !of_a.empty() && !of_b.empty()) names_.insert({of_a, of_b});
}

void Spellings::add_programs(const fs::path& a, const fs::path& b) {
  const auto without_dot = [](const std::string& path) {
    return path.starts_with("./") ? path.substr(2) : path;
  };
  const std::array<std::array<fs::path, 2>, 4> forms{
      {{fs::weakly_canonical(a), fs::weakly_canonical(b)},
       {fs::current_path() / without_dot(a), fs::current_path() / without_dot(b)},
       {a, b},
       {without_dot(a), without_dot(b)}}};
  for (const auto& [of_a, of_b] : forms) {
    if (is_name(of_a) && is_name(of_b)) add(of_a, of_b);
    const std::string in_a = of_a.parent_path(), in_b = of_b.parent_path();
    if (in_a.empty() || in_b.empty()) continue;
    const bool are_paths =
        in_a.find('/') != std::string::npos && in_b.find('/') != std::string::npos;
    const char* const ending = are_paths && is_name(in_a) && is_name(in_b) ? "" : "/";
    add(in_a + ending, in_b + ending);
  }
  if (is_name(a.filename()) && is_name(b.filename())) add(a.filename(), b.filename());
}

// These count only as paths, since a build may also run `true` where the other runs `false`.
void Spellings::add_paths(fs::path a, fs::path b) {
  while (a.filename() == b.filename() && a != b) a = a.parent_path(), b = b.parent_path();
  add(a, b);
  const fs::path here = fs::current_path();
  const std::string to_a = a.lexically_relative(here), to_b = b.lexically_relative(here);
  add("./" + to_a, "./" + to_b);
  const auto is_path = [](const std::string& path) {
    return has_letter(path) && path.find('/') != std::string::npos;
  };
  const char* const ending = is_path(to_a) && is_path(to_b) ? "" : "/";
  add(to_a + ending, to_b + ending);
}

std::vector<Spellings::Found> Spellings::at_start_of(std::string_view a, std::string_view b) const {
  std::vector<Found> found;
  for (const auto& [of_a, of_b] : names_) {
    if (!a.starts_with(of_a) || !b.starts_with(of_b)) continue;
    // "12/out.txt" is a path, and "12/20" and "12/s" are not.
    const std::string_view next = a.substr(of_a.size(), 2);
    const bool names_file = next.size() == 2 && has_letter(next.substr(0, 1)) &&
                            next.find_first_of(white_space) == std::string_view::npos;
    if (!of_a.ends_with('/') || has_letter(of_a) || names_file)
      found.push_back({{of_a.size(), of_b.size()}});
  }
  for (const auto& [in_a, in_b] : times_) {
    const auto of_a =
        std::ranges::find_if(in_a, [&](const auto& time) { return a.starts_with(time); });
    if (of_a == in_a.end()) continue;
    const auto of_b =
        std::ranges::find_if(in_b, [&](const auto& time) { return b.starts_with(time); });
    if (of_b != in_b.end() && *of_a != *of_b) found.push_back({{of_a->size(), of_b->size()}, true});
  }
  std::ranges::sort(found, std::ranges::greater(), &Found::sizes);
  return found;
}

}  // namespace samebrot::crosscheck
