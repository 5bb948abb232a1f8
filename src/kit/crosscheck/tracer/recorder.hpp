// The tracer's side of a run's folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "trace/files.hpp"
#include "trace/format.hpp"

namespace samebrot::tracer {

using trace::Event;

/// Empty if the program was started without crosscheck's environment.
const std::filesystem::path& folder();
const trace::Plan& plan();

/// Adds the thread and the process. The result stays in place, and may be changed later.
Event& record(const Event& event);
/// The calling thread's name, or 0 for the main thread.
trace::Key host_thread();
/// Counts the launches of the plan's host thread, through all the processes of the run.
std::optional<std::uint64_t> number_launch();
/// The number that stands for this text in events, in every run.
std::uint32_t name(const std::string& text);

std::uint64_t digest_of(std::span<const std::byte> bytes, std::uint64_t seed);

/// For when the tracer itself cannot go on.
[[noreturn]] void give_up(std::string_view problem);

/// No exception may reach the program, which has another C++ runtime.
template <class Work>
void guarded(const Work& work) {
  try {
    work();
  } catch (const std::exception& error) {
    give_up(error.what());
  }
}

}  // namespace samebrot::tracer
