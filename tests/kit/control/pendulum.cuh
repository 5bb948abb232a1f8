// An iron pendulum over three magnets, written as anyone would write it. Its path is chaotic, so
// one bit's difference in a square root or a fused product changes when it comes to rest.
#pragma once

#include <cmath>
#include <cstdint>

namespace pendulum {

constexpr unsigned width = 960;
constexpr unsigned height = 540;
constexpr std::uint32_t max_steps = 4000;

/// The steps until it rests when let go above this pixel, or 0 if it never does.
__host__ __device__ inline std::uint32_t steps_to_rest(unsigned column, unsigned row) {
  const float magnets[3][2] = {{0.0F, 1.0F}, {-0.866F, -0.5F}, {0.866F, -0.5F}};
  const float spring = 0.5F, friction = 0.2F, gap_squared = 0.04F, dt = 0.05F;
  float x = (static_cast<float>(column) - 0.5F * width) / 64;
  float y = (0.5F * height - static_cast<float>(row)) / 64;
  float vx = 0, vy = 0;
  for (std::uint32_t step = 1; step <= max_steps; ++step) {
    float ax = -spring * x - friction * vx;
    float ay = -spring * y - friction * vy;
    for (const auto& magnet : magnets) {
      const float dx = magnet[0] - x, dy = magnet[1] - y;
      const float distance = sqrtf(dx * dx + dy * dy + gap_squared);
      const float pull = 1 / (distance * distance * distance);
      ax += dx * pull;
      ay += dy * pull;
    }
    if (vx * vx + vy * vy + ax * ax + ay * ay < 0.05F) return step;
    vx += ax * dt;
    vy += ay * dt;
    x += vx * dt;
    y += vy * dt;
  }
  return 0;
}

}  // namespace pendulum
