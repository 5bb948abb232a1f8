// Compares the text that two builds write, apart from the fields that vary from run to run.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "crosscheck/crosscheck.hpp"
#include "crosscheck/fields.hpp"
#include "crosscheck/spellings.hpp"

namespace samebrot::crosscheck {

/// One build's text, and what its reruns have shown of it.
class Text {
 public:
  /// What the reruns had in a field's place, where that was something else.
  struct Variation {
    std::vector<std::string> values;
    /// Whether its column got values that it did not have before. If not, lines only moved.
    bool is_fresh = false;
    /// Whether it varies where no clock jumps.
    bool is_by_itself = false;
  };

  /// Which of a rerun's changes show noise. The jumps of its clocks may have brought it to a time
  /// limit, and if it is known to have done other work, then any result may differ.
  enum class Trust : std::uint8_t { all, if_moved_twice, coarse_timings };

  struct Line {
    [[nodiscard]] std::vector<Field> fields() const { return fields_of(text, *words); }

    std::string_view text;
    const Words* words = nullptr;
    /// From 1, with the ignored lines counted.
    std::uint64_t number = 0;
    /// Whether a rerun had nothing like it.
    bool comes_and_goes = false;
    /// By the field's index.
    std::map<std::size_t, Variation> variations{};
  };

  /// `bytes` and `words` must outlive it.
  Text(std::string_view bytes, const Ignored& ignored, const Words& words);
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;

  void learn_from(const Text& rerun, Trust trust);

  std::vector<Line> lines;
  /// The lines that --ignore has changed, with no `where`.
  std::vector<AsideLine> struck;
  /// Of the lines that changed places in a rerun, with their numbers left out.
  std::set<std::string> moving_shapes;
  /// The lines that a rerun had, and this has not.
  std::set<std::string, std::less<>> extra_lines;

 private:
  std::deque<std::string> shortened_;
};

struct Comparison {
  std::optional<Finding> finding;
  std::vector<AsideLine> set_aside{};
};

/// A finding is `unrepeatable` if a build's reruns differ from it in that very place.
Comparison compare_texts(const std::string& where, const Text& a, const Text& b,
                         const Spellings& spellings);

}  // namespace samebrot::crosscheck
