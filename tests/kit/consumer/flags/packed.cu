// For sm_100, clang can make f32x2 instructions of these, which ptxas fuses.
using Pair = float __attribute__((ext_vector_type(2)));

__global__ void as_vectors(Pair* x) { x[0] = x[1] * x[2] + x[3]; }

__global__ void as_members(float2* x) {
  const float2 a = x[1], b = x[2], c = x[3];
  x[0] = make_float2(a.x * b.x + c.x, a.y * b.y + c.y);
}
