#include "tracer/recorder.hpp"

#define XXH_INLINE_ALL
#include <unistd.h>
#include <xxhash.h>

#include <cstdio>
#include <cstdlib>
#include <set>

#include "launcher/variables.hpp"
#include "tracer/host_threads.hpp"

namespace samebrot::tracer {
namespace {

// Neither is ever destroyed, since programs use CUDA and files in their exit handlers.
trace::Header& header() {
  static const auto* const mapped = new trace::MappedFile(folder() / trace::file::events, true);
  if (mapped->bytes().empty()) give_up("the run's folder is gone");
  return *reinterpret_cast<trace::Header*>(mapped->bytes().data());
}

}  // namespace

const std::filesystem::path& folder() {
  static const auto* const path = [] {
    const char* given = std::getenv(trace::folder_variable);
    return new std::filesystem::path(given == nullptr ? "" : given);
  }();
  return *path;
}

const trace::Plan& plan() { return header().plan; }

Event& record(const Event& event) {
  const std::uint64_t index = header().events++;
  if (index >= trace::most_events) give_up("the program has too many launches and copies to trace");
  Event& kept = reinterpret_cast<Event*>(&header() + 1)[index] = event;
  kept.host_thread = host_thread();
  kept.process = getpid();
  return kept;
}

trace::Key host_thread() {
  const std::string text = host_thread_name();
  return text.empty() ? 0 : name(text);
}

std::optional<std::uint64_t> number_launch() {
  return host_thread() == plan().host_thread ? std::optional(++header().launches) : std::nullopt;
}

std::uint32_t name(const std::string& text) {
  static auto& written = *new std::set<std::uint32_t>;
  const auto number = static_cast<std::uint32_t>(digest_of(std::as_bytes(std::span(text)), 0) | 1);
  if (written.insert(number).second) {
    trace::append_record(folder() / trace::file::names, std::to_string(number) + " " + text);
  }
  return number;
}

std::uint64_t digest_of(std::span<const std::byte> bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

void give_up(std::string_view problem) {
  constexpr int machine_failed = 3;
  const std::string message = "tracing failed: " + std::string(problem);
  try {
    const char* notices = std::getenv(launcher::notices_variable);
    trace::append_record(notices == nullptr ? "" : notices,
                         std::to_string(machine_failed) + message);
  } catch (const std::exception&) {
    std::fprintf(stderr, "samebrot: %s\n", message.c_str());
  }
  std::_Exit(machine_failed);
}

}  // namespace samebrot::tracer
