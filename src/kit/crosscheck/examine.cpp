#include "crosscheck/examine.hpp"

#include <fmt/format.h>

#include "crosscheck/divergence.hpp"
#include "crosscheck/source_lines.hpp"
#include "crosscheck/values.hpp"

namespace samebrot::crosscheck {
namespace {

// A run that has saved its buffers at one launch.
struct Focus {
  Focus(Runner& runner, Side side, const trace::Plan& plan, const Runner::Prepare& prepare = {})
      : run(runner.run(side, plan, prepare)) {
    for (const Launch& each : launches_of(*run)) {
      if (each.host_thread() == plan.host_thread && each.number == plan.last_launch) launch = each;
    }
  }

  std::unique_ptr<const Run> run;
  /// Nothing if the program did not get that far this time.
  std::optional<Launch> launch;
};

Finding finding_at(const Launch& launch, Cause cause, const std::string& what) {
  Finding finding{cause, fmt::format("launch {}, {}, {}", launch.label(), launch.kernel(), what)};
  finding.launch = launch.number;
  finding.kernel = launch.kernel();
  return finding;
}

std::optional<Finding> check_repeats(Runner& runner, const Launch& surveyed, const Focus& focus,
                                     const trace::Plan& plan) {
  if (focus.launch && same_kernel(surveyed, *focus.launch) && same_outputs(surveyed, *focus.launch))
    return std::nullopt;
  const Side side = surveyed.run->side;
  Finding finding = finding_at(surveyed, Cause::unrepeatable,
                               fmt::format("differs between two runs of {}", letter_of(side)));
  const Focus again(runner, side, plan);
  bool inputs_vary = runner.emulated();
  if (focus.launch && again.launch) {
    if (const auto output = other_output(*focus.launch, *again.launch)) {
      finding.element = describe(*output, *focus.launch, *again.launch);
      finding.details.push_back(to_text(*finding.element, "in one", "in the other"));
      inputs_vary = inputs_vary || other_input(*focus.launch, *again.launch, false);
    }
  }
  finding.fix = inputs_vary
                    ? "look for a seed from the clock, or uninitialised memory, in the host code"
                    : "for float atomics, add with samebrot::Sum; otherwise look for a race, "
                      "atomics whose order matters, or clock()";
  return finding;
}

// Sets the element and the places, and adds the lines that tell of them.
void add_output(Runner& runner, const Difference& output, const Launch& a, const Launch& b,
                const LineSearch& search, Finding& finding) {
  SourceLines lines;
  if (runner.emulated()) lines = find_source_lines(runner, output, a, b, search);
  const Element element = describe(output, a, b, lines.store_opcode);
  finding.details.push_back((finding.input ? "after it, " : "") + to_text(element));
  finding.details.insert(finding.details.end(), lines.details.begin(), lines.details.end());
  if (!finding.element) finding.element = element;
  if (!finding.stored) finding.stored = lines.stored;
  finding.diverged = lines.diverged;
  if (lines.fix) finding.fix = lines.fix;
}

}  // namespace

std::optional<Finding> examine(Runner& runner, const Launch& surveyed_a, const Launch& surveyed_b) {
  trace::Plan plan{.survey = true,
                   .last_launch = surveyed_a.number,
                   .host_thread = surveyed_a.host_thread(),
                   .focus = true};
  const Focus focus_a(runner, Side::a, plan), focus_b(runner, Side::b, plan);
  if (auto finding = check_repeats(runner, surveyed_a, focus_a, plan)) return finding;
  if (auto finding = check_repeats(runner, surveyed_b, focus_b, plan)) return finding;
  const Launch &a = *focus_a.launch, &b = *focus_b.launch;
  const auto output = other_output(a, b);
  if (!output) return std::nullopt;

  if (a.shape() != b.shape()) {
    Finding finding =
        finding_at(a, Cause::sequence, fmt::format("is {} in A and {} in B", a.shape(), b.shape()));
    add_output(runner, *output, a, b, {}, finding);
    return finding;
  }

  // Padding and unused values differ too. To see whether an input matters, B is given A's.
  const Runner::Prepare give = [&](const std::filesystem::path& folder) {
    create_directory_symlink(focus_a.run->folder, folder / trace::file::given);
  };
  const auto input = other_input(a, b, runner.emulated());
  plan.transplant = true;
  std::optional<Focus> given;
  if (input) given.emplace(runner, Side::b, plan, give);

  if (!given || !given->launch || !other_output(b, *given->launch)) {
    Finding finding =
        finding_at(a, Cause::kernel, "is the first with equal inputs and unequal outputs");
    add_output(runner, *output, a, b, {.finds_divergence = true}, finding);
    if (!runner.emulated())
      finding.details.emplace_back("for the source lines, try --backend emulator");
    return finding;
  }
  Finding finding =
      finding_at(a, Cause::input, "is the first to which host code passes different inputs");
  finding.input = describe(*input, a, b);
  finding.details.push_back("before it, " + to_text(*finding.input));
  finding.fix = "if the host computes them in floats, " + fix_with_kit() +
                "; otherwise look for what C++ leaves open, such as the order in which arguments "
                "are worked out";
  add_output(runner, *output, a, b, {}, finding);
  if (const auto rest = other_output(a, *given->launch)) {
    const std::string fix = *finding.fix;
    finding.details.emplace_back("with A's inputs given to both, the kernel differs too:");
    add_output(runner, *rest, a, *given->launch, {.finds_divergence = true, .give_to_b = give},
               finding);
    if (finding.fix != fix) finding.details.push_back("for that, " + *finding.fix);
    finding.fix = fix;
  }
  return finding;
}

}  // namespace samebrot::crosscheck
