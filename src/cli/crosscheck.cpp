// samebrot crosscheck: run two builds of a CUDA program, and say where they diverge.
#include "crosscheck/crosscheck.hpp"

#include <map>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/hardware_flags.hpp"
#include "cli/hazard_flags.hpp"
#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot::cli {
namespace {

struct CrosscheckOptions {
  crosscheck::Options check;
  std::string backend = "auto", keep;
  bool json = false;
  HazardFlags hazard_flags;
};

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json to_json(const std::optional<crosscheck::Element>& element) {
  if (!element) return nullptr;
  return {{"buffer", element->buffer},
          {"type", element->type},
          {"index", element->index},
          {"a", element->a},
          {"b", element->b},
          {"ulps", or_null(element->ulps)},
          {"differing", element->differing},
          {"count", element->count}};
}

Json to_json(const std::optional<crosscheck::Finding>& first) {
  if (!first) return nullptr;
  return {{"cause", name_of(first->cause)},
          {"launch", or_null(first->launch)},
          {"kernel", or_null(first->kernel)},
          {"file", first->stored ? Json(first->stored->file) : Json()},
          {"line", first->stored ? Json(first->stored->line) : Json()},
          {"parted", first->diverged
                         ? Json{{"file", first->diverged->file}, {"line", first->diverged->line}}
                         : Json()},
          {"element", to_json(first->element)},
          {"input", to_json(first->input)},
          {"summary", first->summary},
          {"cure", or_null(first->fix)}};
}

Json to_json(const std::vector<crosscheck::Cost>& costs, bool emulated) {
  Json list = Json::array();
  for (const auto& [symbol, kernel, launches, amount] : costs) {
    list.push_back({{"symbol", symbol},
                    {"kernel", kernel},
                    {"launches", launches},
                    {"instructions", emulated ? Json(amount) : Json()},
                    {"seconds", emulated ? Json() : Json(static_cast<double>(amount) / 1e9)}});
  }
  return list;
}

Json to_json(const std::vector<hazards::Found>& all) {
  const auto place = [](const hazards::Place& at) {
    return at.line == 0 ? Json() : Json{{"file", at.file}, {"line", at.line}};
  };
  Json list = Json::array();
  for (const hazards::Found& found : all) {
    list.push_back({{"hazard", audit::describe(found.hazard).name},
                    {"kernel", text_or_null(found.kernel)},
                    {"source", place(found.here)},
                    {"other", place(found.there)},
                    {"lines", found.lines}});
  }
  return list;
}

Json to_json(const crosscheck::Report& report) {
  Json files = Json::array(), set_aside = Json::array();
  for (const auto& [path, same] : report.files) files.push_back({{"path", path}, {"same", same}});
  for (const crosscheck::AsideLine& aside : report.set_aside) {
    set_aside.push_back({{"where", aside.where},
                         {"line", aside.line},
                         {"text", aside.text},
                         {"fields", aside.fields}});
  }
  return {{"same", report.no_verdict ? Json() : Json(!report.first)},
          {"backend", report.emulated ? "emulator" : "cuda"},
          {"launches", report.launches},
          {"exit_status",
           {{"a", or_null(report.exit_statuses[0])}, {"b", or_null(report.exit_statuses[1])}}},
          {"kernel_files", {{"a", report.kernel_files[0]}, {"b", report.kernel_files[1]}}},
          {"first", to_json(report.first)},
          {"hazards", to_json(report.hazards)},
          {"costs",
           {{"a", to_json(report.costs[0], report.emulated)},
            {"b", to_json(report.costs[1], report.emulated)}}},
          {"files", files},
          {"set_aside", set_aside},
          {"notes", report.notes},
          {"report", to_text(report)}};
}

ExitStatus run(CrosscheckOptions& options) {
  using enum crosscheck::Backend;
  options.check.backend = options.backend == "auto"   ? automatic
                          : options.backend == "cuda" ? cuda
                                                      : emulator;
  if (options.hazard_flags.has_report()) {
    if (options.check.backend == cuda)
      throw InputError("--report does not go with --backend cuda: only the emulator finds hazards");
    options.check.backend = emulator;
  }
  options.check.keep = path_from_utf8(options.keep);
  options.hazard_flags.open_report();
  const crosscheck::Report report = crosscheck::crosscheck(options.check);
  options.hazard_flags.write_report(report.hazards);
  print(options.json ? json_text(to_json(report)) : to_text(report));
  if (report.first) return ExitStatus::different;
  return report.no_verdict ? ExitStatus::bad_input : ExitStatus::done;
}

}  // namespace

Command add_crosscheck(CLI::App& program) {
  const auto options = std::make_shared<CrosscheckOptions>();
  crosscheck::Options& check = options->check;
  CLI::App& parser = *program.add_subcommand(
      "crosscheck", "Run two builds of a CUDA program, and name the line where they diverge");
  parser.group("Kit");
  parser.footer(
      "Both get the arguments after --, and must link the shared CUDA runtime.\n"
      "Example: samebrot crosscheck build-nvcc/app build-clang/app -- --steps 100");
  parser.add_option("A", check.a, "One build's program, or a script that starts it")
      ->type_name("")
      ->required();
  parser.add_option("B", check.b, "The other's")->type_name("")->required();
  parser
      .add_option("--backend", options->backend,
                  "Where kernels run [auto: on a GPU if there is one]")
      ->type_name("auto|cuda|emulator")
      ->check(CLI::IsMember({"auto", "cuda", "emulator"}).description(""));
  parser.add_option("--timeout", check.timeout_seconds, "End a run that takes longer [no limit]")
      ->type_name("SECONDS")
      ->check(CLI::PositiveNumber.description(""));
  add_hardware_flags(parser, check.hardware);
  parser.add_option("--ignore", check.ignore, "Do not compare text that matches; may be repeated")
      ->type_name("REGEX")
      ->allow_extra_args(false)
      ->take_all();
  parser.add_option("--keep", options->keep, "Leave each build's output and files in this folder")
      ->type_name("DIR");
  parser.add_flag("--costs", check.measures_costs,
                  "Also give each kernel's time on a GPU, or its instructions in the emulator");
  options->hazard_flags.add_to(parser, check.hazards);
  parser.add_flag("--json", options->json, "Print the verdict as JSON");
  return {&parser, [options] { return run(*options); }, &check.arguments};
}

}  // namespace samebrot::cli
