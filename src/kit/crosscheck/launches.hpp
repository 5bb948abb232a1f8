// Compares the launches of two runs.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crosscheck/run.hpp"

namespace samebrot::crosscheck {

/// The last word outside all brackets, of a kernel's symbol or signature.
std::string bare_name(const std::string& symbol);

/// A launch's event, and those of its outputs.
struct Launch {
  const Run* run = nullptr;
  /// From 1, among those of its host thread.
  std::uint64_t number = 0;
  std::span<const Event> events;
  /// Whether timing may have decided its number.
  bool is_out_of_turn = false;

  [[nodiscard]] const std::string& symbol() const { return run->names.at(events.front().subject); }
  [[nodiscard]] trace::Key host_thread() const { return events.front().host_thread; }
  /// As in "5", or "5 of thread 2".
  [[nodiscard]] std::string label() const;
  /// As in "launch 5, step(int),", with no number if it is out of turn.
  [[nodiscard]] std::string title() const;
  /// The error for which it did not run.
  [[nodiscard]] std::optional<std::string> refusal() const;
  /// As in "step(Body*, int)".
  [[nodiscard]] std::string kernel() const;
  /// As in "<<<(4, 2, 1), 256>>>".
  [[nodiscard]] std::string shape() const;
  [[nodiscard]] std::span<const Event> outputs() const { return events.subspan(1); }
};

std::vector<Launch> launches_of(const Run& run);

/// The launches that one host thread makes at one turn, in two runs. One of them may lack it.
struct LaunchPair {
  std::optional<Launch> a, b;

  [[nodiscard]] const Launch& either() const { return a ? *a : *b; }
};

/// In the order of the first run.
std::vector<LaunchPair> pair_launches(const Run& a, const Run& b);

/// Of the kernels' names alone: the compilers spell lambdas and library namespaces differently.
bool same_kernel(const Launch& a, const Launch& b);
/// Whether they wrote the same, pointers apart.
bool same_outputs(const Launch& a, const Launch& b);
/// The first launch that is of another kernel, or that one run lacks, of those in their turn.
std::optional<LaunchPair> first_other_kernel(const Run& a, const Run& b);

/// Whether two events of one kind stand for the same bytes.
bool agree(const Event& a, const Event& b);
/// What the first event of that kind is about.
std::optional<std::string> first_subject(const Run& run, Event::Kind kind);
/// The error with which a kernel ended all work on the device.
std::optional<std::string> device_failure(const Run& run);

}  // namespace samebrot::crosscheck
