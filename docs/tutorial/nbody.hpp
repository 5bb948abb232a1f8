// What main.cpp sees of the CUDA code: plain C++.
#pragma once

#include <vector>

struct Body {
  float x, y, vx, vy;
};

std::vector<Body> simulate_on_cpu(std::vector<Body> bodies, int steps);

// Takes at most 1024 bodies. Throws std::runtime_error if there is no GPU.
std::vector<Body> simulate_on_gpu(std::vector<Body> bodies, int steps);
