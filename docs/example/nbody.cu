// Ordinary CUDA: bodies that pull on each other. nvcc's and clang's builds give different numbers.
#include <cmath>
#include <cstdio>

struct Body {
  float x, y, vx, vy;
};

__global__ void step(const Body* before, Body* after, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  Body body = before[i];
  for (int j = 0; j < count; ++j) {
    const float dx = before[j].x - body.x, dy = before[j].y - body.y;
    const float square = fmaf(dx, dx, fmaf(dy, dy, 0.01F));
    const float distance = sqrtf(square);
    const float pull = 0.001F / (square * distance);
    body.vx = fmaf(pull, dx, body.vx);
    body.vy = fmaf(pull, dy, body.vy);
  }
  after[i] = {body.x + body.vx, body.y + body.vy, body.vx, body.vy};
}

int main() {
  constexpr int count = 256;
  Body* bodies[2] = {};
  for (Body*& array : bodies) {
    if (cudaMallocManaged(&array, count * sizeof(Body)) != cudaSuccess) return 1;
  }
  for (int i = 0; i < count; ++i) bodies[0][i] = {float(i % 16), float(i >> 4), 0, 0};
  for (int turn = 0; turn < 20; ++turn) {
    step<<<count / 64, 64>>>(bodies[turn % 2], bodies[1 - turn % 2], count);
  }
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  std::printf("the first body is at %.9g, %.9g\n", bodies[0][0].x, bodies[0][0].y);
}
