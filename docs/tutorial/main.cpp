// Lets a grid of 64 bodies collapse, and prints where the first one ends up.
#include <cstdio>
#include <stdexcept>

#include "nbody.hpp"

static void print(const char* where, const std::vector<Body>& bodies) {
  std::printf("%s: %.9g %.9g\n", where, bodies[0].x, bodies[0].y);
}

int main() {
  std::vector<Body> bodies;
  for (int row = 0; row < 8; ++row) {
    for (int column = 0; column < 8; ++column) {
      bodies.push_back({static_cast<float>(column), static_cast<float>(row), 0, 0});
    }
  }
  bodies[0].vx = 0.5f;

  const int steps = 2000;
  print("cpu", simulate_on_cpu(bodies, steps));
  try {
    print("gpu", simulate_on_gpu(bodies, steps));
  } catch (const std::runtime_error& error) {
    std::printf("no gpu (CUDA error %s)\n", error.what());
  }
}
