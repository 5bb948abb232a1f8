// Gravity between equal masses, with one step function for the CPU and the GPU.
#include <cmath>
#include <memory>
#include <stdexcept>
#include <string>

#include "nbody.hpp"

static __host__ __device__ Body step(const Body* bodies, int count, int index) {
  const float dt = 0.01f;
  Body body = bodies[index];
  for (int other = 0; other < count; ++other) {
    const float dx = bodies[other].x - body.x;
    const float dy = bodies[other].y - body.y;
    const float squared = dx * dx + dy * dy + 0.1f;
    const float pull = dt / (squared * std::sqrt(squared));
    body.vx += dx * pull;
    body.vy += dy * pull;
  }
  body.x += body.vx * dt;
  body.y += body.vy * dt;
  return body;
}

static __global__ void simulate(Body* bodies, int count, int steps) {
  const int index = static_cast<int>(threadIdx.x);
  for (int i = 0; i < steps; ++i) {
    const Body next = step(bodies, count, index);
    __syncthreads();
    bodies[index] = next;
    __syncthreads();
  }
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::to_string(status));
}

std::vector<Body> simulate_on_cpu(std::vector<Body> bodies, int steps) {
  const int count = static_cast<int>(bodies.size());
  std::vector<Body> next(bodies.size());
  for (int i = 0; i < steps; ++i) {
    for (int index = 0; index < count; ++index) next[index] = step(bodies.data(), count, index);
    bodies.swap(next);
  }
  return bodies;
}

std::vector<Body> simulate_on_gpu(std::vector<Body> bodies, int steps) {
  const int count = static_cast<int>(bodies.size());
  const std::size_t bytes = bodies.size() * sizeof(Body);
  Body* device = nullptr;
  check(cudaMalloc(&device, bytes));
  const std::shared_ptr<void> owner(device, cudaFree);
  check(cudaMemcpy(device, bodies.data(), bytes, cudaMemcpyHostToDevice));
  simulate<<<1, count>>>(device, count, steps);
  check(cudaGetLastError());
  check(cudaMemcpy(bodies.data(), device, bytes, cudaMemcpyDeviceToHost));
  return bodies;
}
