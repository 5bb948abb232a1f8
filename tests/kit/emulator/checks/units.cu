// Hazards of tensor cores, textures and surfaces.
#include "scenario.cuh"

// The compilers name different lines of a statement that has several.
#define LOAD_MATRIX "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
#define FETCH "{ .reg .b32 x<3>; tex.2d.v4.s32.f32 {%0, x0, x1, x2}, [%1, {%2, %2}]; }"

namespace {

template <bool meets>
__global__ void multiply_staged(int* out) {
  alignas(16) __shared__ unsigned tile[32];
  if (rank_in_block() < 32) tile[rank_in_block()] = 0x3C003C00;  // race: matrix_load
  if (meets) __syncthreads();
  const auto row =
      static_cast<unsigned>(__cvta_generic_to_shared(&tile[std::size_t{threadIdx.x} % 8 * 4]));
  unsigned ones = 0;
  asm volatile(LOAD_MATRIX : "=r"(ones) : "r"(row) : "memory");  // race: matrix_load
  out[rank_in_block()] = static_cast<int>(ones);
}

__global__ void add_product(const int* sums, int* out) {
  int first = sums[rank_in_block()], second = 0;  // unwritten: unwritten_sums
  asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%2}, {%0, %1};"
      : "+r"(first), "+r"(second)
      : "r"(0x01010101));
  out[rank_in_block()] = first;  // unwritten: unwritten_sums
}

struct Line {
  explicit Line(bool is_filled) {
    const cudaChannelFormatDesc format{32, 0, 0, 0, cudaChannelFormatKindSigned};
    cudaResourceDesc resource{};
    cudaMallocArray(&resource.res.array.array, &format, 32, 1, cudaArraySurfaceLoadStore);
    if (is_filled)
      cudaMemcpy2DToArray(resource.res.array.array, 0, 0, counting(32), 128, 128, 1,
                          cudaMemcpyDefault);
    const cudaTextureDesc sampling{};
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    cudaCreateSurfaceObject(&surface, &resource);
    cudaDeviceSynchronize();
  }

  cudaTextureObject_t texture = 0;
  cudaSurfaceObject_t surface = 0;
};

__global__ void read_texel(cudaTextureObject_t texture, int* out) {
  int texel = 0;
  // race: surface_beside_texture
  asm volatile(FETCH : "=r"(texel) : "l"(texture), "f"(0.5F));  // unwritten: unwritten_texel
  *out = texel + 1;                                             // unwritten: unwritten_texel
}

__global__ void write_texel(cudaSurfaceObject_t surface) {
  // race: surface_beside_texture
  asm volatile("sust.b.2d.b32.trap [%0, {%1, %1}], {%2};" : : "l"(surface), "r"(0), "r"(7));
}

}  // namespace

TWINS(matrix_load) {
  int* const out = unwritten(64);
  multiply_staged<fixed><<<1, 64>>>(out);
  return value_at(out) == 0x3C003C00;
}

TWINS(unwritten_sums) {
  int* const out = unwritten(32);
  add_product<<<1, 32>>>(fixed ? zeros(32) : unwritten(32), out);
  return value_at(out) == 16;
}

TWINS(unwritten_texel) {
  int* const out = unwritten(1);
  read_texel<<<1, 1>>>(Line(fixed).texture, out);
  return value_at(out) == 1;
}

TWINS(surface_beside_texture) {
  const Line line(true);
  int* const out = unwritten(1);
  write_texel<<<1, 1, 0, fixed ? nullptr : new_stream()>>>(line.surface);
  read_texel<<<1, 1>>>(line.texture, out);
  return value_at(out) == 8;
}
