// Compares the events of two runs.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crosscheck/run.hpp"

namespace samebrot::crosscheck {

/// A launch's event, and those of its outputs.
struct Launch {
  const Run* run = nullptr;
  /// From 1.
  std::uint64_t number = 0;
  std::span<const Event> events;

  [[nodiscard]] const std::string& symbol() const { return run->names.at(events.front().subject); }
  /// As in "step(Body*, int)".
  [[nodiscard]] std::string kernel() const;
  /// As in "<<<(4, 2, 1), 256>>>".
  [[nodiscard]] std::string shape() const;
  [[nodiscard]] std::span<const Event> outputs() const { return events.subspan(1); }
};

std::vector<Launch> launches_of(const Run& run);

/// Of the kernels' names alone: the compilers spell lambdas and library namespaces differently.
bool same_kernel(const Launch& a, const Launch& b);
/// Whether they wrote the same, pointers apart.
bool same_outputs(const Launch& a, const Launch& b);
/// The number of the first launch that is of another kernel, or that one run lacks.
std::optional<std::uint64_t> first_other_kernel(const Run& a, const Run& b);

/// Whether they read back something, and every byte alike.
bool same_bytes_read_back(const Run& a, const Run& b);
/// The name of the first buffer that reads back differently. Unless `whole`, the runs may have been
/// cut short.
std::optional<std::string> first_other_read_back(const Run& a, const Run& b, bool whole);

}  // namespace samebrot::crosscheck
