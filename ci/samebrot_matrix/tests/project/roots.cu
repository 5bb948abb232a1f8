// Prints a picture of the lowest bytes of square roots. clang's are approximate, and nvcc's are
// not.
#include <cstdio>

__global__ void roots(unsigned char* pixels) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  pixels[at] = static_cast<unsigned char>(__float_as_uint(sqrtf(static_cast<float>(at))));
}

int main(int argc, char** argv) {
  std::FILE* const input = std::fopen("width.txt", "r");
  std::FILE* const output = argc > 1 ? std::fopen(argv[1], "wb") : stdout;
  char text[8] = {};
  if (input == nullptr || output == nullptr || std::fgets(text, sizeof text, input) == nullptr) {
    return 2;
  }
  const auto width = static_cast<unsigned>(strtoul(text, nullptr, 10));
  unsigned char* pixels = nullptr;
  if (cudaMallocManaged(&pixels, size_t{width} * width) != cudaSuccess) return 3;
  roots<<<width, width>>>(pixels);
  if (cudaDeviceSynchronize() != cudaSuccess) return 3;
  std::fprintf(output, "P5 %u %u 255\n", width, width);
  std::fwrite(pixels, width, width, output);
  return std::fclose(output);
}
