#include "crosscheck/reruns.hpp"

#include "crosscheck/launches.hpp"
#include "crosscheck/read_backs.hpp"

namespace samebrot::crosscheck {
namespace {

std::uint64_t printed_by(const Run& run) {
  std::uint64_t sum = 0;
  for (const Event& event : run.events()) {
    if (event.kind == Event::Kind::printed) sum += event.values[0];
  }
  return sum;
}

// All else that the program shows follows from these.
std::optional<std::string> what_differs(const Run& a, const Run& b) {
  if (auto buffer = first_other_read_back(a, b, true)) return buffer;
  if (auto buffer = first_other_unsure_write(a, b)) return buffer;
  if (printed_by(a) != printed_by(b)) return "what a kernel prints";
  if (a.ending != b.ending || device_failure(a) != device_failure(b)) return "how the program ends";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> Reruns::what_changes(trace::Plan plan) {
  const auto has_stalled = [](const Run& run) {
    return first_subject(run, Event::Kind::stalled).has_value();
  };
  if (!survey_ || has_stalled(*survey_)) {
    auto what = what_differs(run_, *runner_.run(run_.side, plan));
    if (!what) return std::nullopt;
    if (!survey_) survey_ = runner_.run(run_.side, {.survey = true});
    // A survey that has given up cannot show that only pointers or padding changed.
    if (has_stalled(*survey_)) return what;
  }
  plan.survey = true;
  return what_differs(*survey_, *runner_.run(run_.side, plan));
}

}  // namespace samebrot::crosscheck
