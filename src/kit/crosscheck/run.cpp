#include "crosscheck/run.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>

#include "base/system.hpp"
#include "base/whole_file.hpp"
#include "launcher/launcher.hpp"
#include "launcher/variables.hpp"
#include "ptx/line_table.hpp"
#include "samebrot/error.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace samebrot::crosscheck {
namespace {

namespace fs = std::filesystem;

bool has_gpu() {
  if (std::getenv(launcher::emulated_variable) != nullptr) return false;
  void* driver = dlopen("libcuda.so.1", RTLD_LAZY);
  if (driver == nullptr) return false;
  const auto start = reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"));
  return start != nullptr && start(0) == 0;
}

bool chooses_emulator(Backend backend) {
  if (backend != Backend::cuda) return backend == Backend::emulator || !has_gpu();
  // Under `samebrot emulate`, the stand-in plays the GPU.
  if (has_gpu() || std::getenv(launcher::emulated_variable) != nullptr) return false;
  throw MachineError("there is no GPU: try --backend emulator");
}

// With `addition` first.
void extend(Invocation& invocation, const std::string& variable, const std::string& addition) {
  std::string& list =
      invocation.variables.try_emplace(variable, environment_variable(variable)).first->second;
  list = list.empty() ? addition : addition + ":" + list;
}

Doubt read_doubt(std::string_view lines) {
  const std::string digest(take_until(lines, '\n')), kernel(take_until(lines, '\n'));
  return {digest, kernel, std::string(lines)};
}

// An error is printed as one line, and some of the emulator's list their fixes on several.
std::string error_text(const Run& run, std::string_view lines) {
  std::string text = run.program + ':';
  while (!lines.empty()) {
    text += text.ends_with(':') || text.ends_with('.') ? " " : "; ";
    text += trim(take_until(lines, '\n'));
  }
  return text;
}

// Each begins with the exit status that it stands for, or 0.
void read_notices(Run& run) {
  const trace::MappedFile notices(run.folder / "notices");
  for (const std::string_view record : notices.records()) {
    const std::string message(trim(record.substr(1)));
    if (record.front() == launcher::doubt_notice) run.doubts.push_back(read_doubt(message));
    if (record.front() == '0') run.warnings.push_back(message);
    if (record.front() == '1' && !run.fault) run.fault = message;
    if (record.front() == '2') throw InputError(error_text(run, message));
    if (record.front() == '3') throw MachineError(error_text(run, message));
  }
}

void read_trace(Run& run) {
  run.events_file.emplace(run.folder / trace::file::events);
  run.launches = static_cast<std::uint64_t>(
      std::ranges::count(run.events(), Event::Kind::launch, &Event::kind));
  const trace::MappedFile names(run.folder / trace::file::names);
  for (std::string_view record : names.records()) {
    const auto number =
        static_cast<std::uint32_t>(ptx::parse_number(take_until(record, ' ')).value_or(0));
    run.names[number] = record;
  }
}

fs::path make_scratch_folder() {
  std::string name = (fs::canonical(fs::temp_directory_path()) / "samebrot-XXXXXX").string();
  if (name.find_first_of(" :") != std::string::npos) {
    throw MachineError(
        "the loader cannot take a path with a space or colon: set TMPDIR to another folder");
  }
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  return name;
}

// Two runs that both failed to write would look alike.
void demand_room(const fs::path& folder, const char* fix) {
  constexpr std::uintmax_t least = 64 << 10;
  const fs::space_info space = fs::space(folder);
  if (space.capacity != 0 && space.available < least) {
    throw MachineError("no space is left in " + folder.parent_path().string() +
                       ", where the runs write their files: " + fix);
  }
}

}  // namespace

Run::~Run() { view::remove_scratch(folder); }

std::span<const Event> Run::events() const {
  const trace::Header& header = events_file->as<trace::Header>().front();
  return {reinterpret_cast<const Event*>(&header + 1),
          std::min(header.events.load(), trace::most_events)};
}

Runner::Runner(const Options& options)
    : options_(options),
      ignored_(options.ignore),
      emulated_(chooses_emulator(options.backend)),
      folder_(make_scratch_folder()),
      setting_(folder_) {
  setting_.repeat_pipe = [this](const std::string& path) { return streams_.repeat(path); };
  // Their real paths may have such characters.
  for (const char* name : {"tracer.so", "lookup-hook.so"})
    fs::create_symlink(launcher::stand_in(launcher::stand_in_folder(), name), folder_ / name);
}

Runner::~Runner() { view::remove_scratch(folder_); }

Invocation Runner::invocation_for(const Run& run, const trace::Plan& plan) const {
  std::vector<std::string> words = options_.arguments;
  words.insert(words.begin(), run.program);
  Invocation invocation;
  invocation.words = words;
  // A rerun without the checks gets the same addresses.
  const launcher::Checks checks =
      emulated_ ? options_.hazards.for_run(plan.check ? run.hazards() : "") : launcher::Checks();
  if (emulated_) invocation = launcher::emulated(words, options_.hardware, checks);
  checks.set_variables(invocation);
  invocation.variables[trace::folder_variable] = run.folder;
  invocation.variables[launcher::notices_variable] = run.folder / "notices";
  if (plan.other_guess) invocation.variables[launcher::other_guess_variable] = "1";
  extend(invocation, "LD_PRELOAD", folder_ / "tracer.so");
  extend(invocation, "LD_AUDIT", folder_ / "lookup-hook.so");
  extend(invocation, "ASAN_OPTIONS", "verify_asan_link_order=0");
  // The search for leaks needs ptrace for itself.
  extend(invocation, "LSAN_OPTIONS", "detect_leaks=0");
  // The user's may be a folder such as /tmp, which must stay in the view.
  if (std::getenv("CUDA_CACHE_PATH") != nullptr)
    invocation.variables["CUDA_CACHE_PATH"] = folder_ / "cache";
  // malloc then gives zeros, so uninitialised bytes that reach the device are alike in both builds.
  if (plan.survey) invocation.variables["MALLOC_PERTURB_"] = "255";
  return invocation;
}

std::unique_ptr<const Run> Runner::run(Side side, trace::Plan plan, const Prepare& prepare,
                                       double timeout_seconds) {
  for (;;) {
    if (auto run = attempt(side, plan, prepare, timeout_seconds)) return run;
  }
}

std::unique_ptr<const Run> Runner::attempt(Side side, trace::Plan plan, const Prepare& prepare,
                                           double timeout_seconds) {
  auto run = std::make_unique<Run>();
  run->side = side;
  run->program = side == Side::a ? options_.a : options_.b;
  if (run->program.find('/') == std::string::npos && fs::is_regular_file(run->program)) {
    run->program.insert(0, "./");
  }
  run->folder = folder_ / std::to_string(++runs_);
  fs::create_directory(run->folder);
  plan.emulated = emulated_;
  plan.patience_seconds = static_cast<std::uint32_t>(3 + 4 * longest_plain_seconds_);
  trace::save_all<trace::Plan>(run->folder / trace::file::events, {&plan, 1});
  fs::resize_file(run->folder / trace::file::events, trace::events_file_bytes);
  if (plan.check) write_file(run->hazards(), "");
  if (prepare) prepare(run->folder);

  // Tracing slows a survey, and the program has been seen to end by then.
  constexpr double slowing = 100;
  if (timeout_seconds == 0)
    timeout_seconds = options_.timeout_seconds * (plan.survey ? slowing : 1);
  view::View view(setting_);
  const Stopwatch stopwatch;
  run->started = std::time(nullptr);
  run->ending =
      run_program(invocation_for(*run, plan), streams_, view, run->folder, timeout_seconds);
  if (view.is_void()) return nullptr;
  run->seconds = stopwatch.seconds();
  if (!plan.survey) longest_plain_seconds_ = std::max(longest_plain_seconds_, run->seconds);
  // time() lags behind the finer clocks.
  run->ended = std::time(nullptr) + 1;
  run->trail = std::move(view.trail());
  demand_room(folder_, "set TMPDIR to another folder");
  if (view.has_used_shared_memory()) demand_room(setting_.memory_scratch, "make it larger");
  run->streams = streams_.outputs();
  run->changes = view.finish(run->folder);
  read_notices(*run);
  read_trace(*run);
  return run;
}

}  // namespace samebrot::crosscheck
