// Runs a tile as strips, each on a stream of its own. The GPU starts one as the last drains, so it
// never idles, and the host can fetch the early strips while it computes the late ones.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <type_traits>

#include "cuda/check.hpp"
#include "cuda/kernels.hpp"

namespace samebrot::cuda {

class Strips {
 public:
  Strips() {
    for (Stream& stream : streams_) {
      cudaStream_t made = nullptr;
      check(cudaStreamCreate(&made), "starting");
      stream.reset(made);
    }
  }

  /// Calls launch(strip, stream) for every strip, then ended(strip, stream) as each has run.
  template <class Launch, class Ended>
  void run(const Tile& tile, const Launch& launch, const Ended& ended) const {
    const std::uint32_t wanted =
        std::clamp(tile.columns * tile.rows / least_samples, 1U, most_strips);
    const std::uint32_t height =
        Strip::row_multiple * ((tile.rows - 1) / (wanted * Strip::row_multiple) + 1);
    const auto for_each_strip = [&](const auto& function) {
      for (std::uint32_t row = 0; row < tile.rows; row += height) {
        function(Strip{row, std::min(height, tile.rows - row)}, streams_[row / height].get());
      }
    };
    for_each_strip(launch);
    for_each_strip([&](Strip strip, cudaStream_t stream) {
      check(cudaStreamSynchronize(stream), "iterating");
      ended(strip, stream);
    });
  }

 private:
  /// As many as CUDA has queues to the GPU by default.
  static constexpr std::uint32_t most_strips = 8;
  /// Fewer are copied in less time than a launch takes.
  static constexpr std::uint32_t least_samples = 1U << 17;

  struct Destroy {
    // Destroying fails only after an error that has been reported already.
    void operator()(cudaStream_t stream) const { static_cast<void>(cudaStreamDestroy(stream)); }
  };
  using Stream = std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Destroy>;

  std::array<Stream, most_strips> streams_;
};

}  // namespace samebrot::cuda
