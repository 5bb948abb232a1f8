// The piece of work that a rank is handed, and what it hands back.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "samebrot/render.hpp"
#include "support/byte_sink.hpp"

namespace samebrot::cluster {

enum class Product : std::uint8_t { rows, rows_and_counts, png };

/// Carries its whole scene, so that only rank 0 needs to read or write a file.
struct Task {
  Scene scene;
  Rows rows;
  Product product = Product::rows;
  /// How many scenes the job holds for each rank.
  std::uint64_t expected_scenes = 1;
};

struct Outcome {
  /// The rows, or the whole PNG file.
  Bytes image;
  std::vector<std::uint64_t> counts;
  RenderReport report;
  std::string host;
};

/// Carries out tasks, keeping its renderer, and so its orbit, from one to the next. All its tasks
/// have the product of the first.
class Worker {
 public:
  Worker(RenderOptions options, std::string host);

  Outcome perform(const Task& task);

 private:
  RenderOptions options_;
  std::string host_;
  std::optional<Renderer> renderer_;
};

}  // namespace samebrot::cluster
