// Tally, as text and as JSON.
#include "cli/tally.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/console.hpp"

namespace samebrot::cli {
namespace {

std::string backend_of(const RenderReport& report) {
  return report.backend == Backend::cuda ? "cuda" : "cpu";
}

std::string device_of(const RenderReport& report) { return report.device; }

std::string hardware_of(const RenderReport& report) {
  return fmt::format("{} ({})", backend_of(report), report.device);
}

}  // namespace

void Tally::add(const RenderReport& report, unsigned rank, const std::string& host) {
  ranks_[rank] = {host, report, ranks_[rank].tasks + 1};
  ++tasks_;
  if (report.plain_color) plain_colors_.push_back(*report.plain_color);
  (report.method == Method::direct ? direct_ : perturbation_) = true;
  sums_.orbit_length = std::max(sums_.orbit_length, report.orbit_length);
  sums_.orbit_seconds += report.orbit_seconds;
  sums_.table_seconds += report.table_seconds;
  sums_.startup_seconds += report.startup_seconds;
  sums_.pixel_seconds += report.pixel_seconds;
  sums_.kernel_seconds += report.kernel_seconds;
  if (!report.fallback_reason.empty()) sums_.fallback_reason = report.fallback_reason;
}

cluster::TaskObserver Tally::observer(ProgressBar& bar) {
  return [this, &bar](unsigned rank, const std::string& host, const RenderReport& report,
                      std::size_t tasks) {
    add(report, rank, host);
    bar.show(static_cast<double>(tasks_) / static_cast<double>(tasks));
  };
}

double Tally::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

template <typename Describe>
std::string Tally::distinct(Describe describe) const {
  std::set<std::string> answers;
  for (const auto& [rank, tally] : ranks_) answers.insert(describe(tally.last));
  return fmt::format("{}", fmt::join(answers, " and "));
}

std::string Tally::methods() const {
  if (direct_ && perturbation_) return "direct and perturbation";
  return direct_ ? "direct" : perturbation_ ? "perturbation" : "";
}

bool Tally::on_ranks() const { return !ranks_.empty() && !ranks_.begin()->second.host.empty(); }

std::string Tally::summary(const Scene& scene) const {
  return fmt::format("{}, {} precision, on {}", methods(), to_string(scene.precision),
                     distinct(hardware_of));
}

std::string Tally::rank_lines(const std::string& unit) const {
  std::string lines;
  if (!on_ranks()) return lines;
  for (const auto& [rank, tally] : ranks_) {
    lines += fmt::format("rank {} on {}: {} {}{}, on {}\n", rank, tally.host, tally.tasks, unit,
                         tally.tasks == 1 ? "" : "s", hardware_of(tally.last));
  }
  return lines;
}

Json Tally::fields(const Scene& scene) const {
  Json fields{{"width", scene.width},
              {"height", scene.height},
              {"iterations", scene.iterations},
              {"backend", text_or_null(distinct(backend_of))},
              {"device", text_or_null(distinct(device_of))},
              {"fallback_reason", text_or_null(sums_.fallback_reason)},
              {"method", text_or_null(methods())},
              {"precision", std::string(to_string(scene.precision))},
              {"orbit_length", sums_.orbit_length},
              {"seconds",
               {{"orbit", sums_.orbit_seconds},
                {"table", sums_.table_seconds},
                {"startup", sums_.startup_seconds},
                {"pixels", sums_.pixel_seconds},
                {"kernel", sums_.kernel_seconds},
                {"total", seconds()}}}};
  if (!on_ranks()) return fields;
  for (const auto& [rank, tally] : ranks_) {
    fields["ranks"].push_back({{"rank", rank},
                               {"host", tally.host},
                               {"backend", backend_of(tally.last)},
                               {"device", tally.last.device},
                               {"tasks", tally.tasks}});
  }
  return fields;
}

void Tally::warn_of_fallback() const {
  if (!sums_.fallback_reason.empty()) print_notice("used the CPU: " + sums_.fallback_reason);
}

}  // namespace samebrot::cli
