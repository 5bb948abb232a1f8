// Everyday kernels, in what CUDA and OpenCL C share. Each side defines the words in capitals.
// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): users index with int.

KERNEL saxpy(int n, float a, GLOBAL const float* x, GLOBAL float* y) {
  const int i = BLOCK_X * WIDTH + THREAD_X;
  if (i < n) y[i] = fma(a, x[i], y[i]);
}

KERNEL stencil(int n, GLOBAL const float* in, GLOBAL float* out) {
  const int x = BLOCK_X * WIDTH + THREAD_X, y = BLOCK_Y * HEIGHT + THREAD_Y;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  const int i = y * n + x;
  out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

KERNEL product(int n, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c) {
  const int x = BLOCK_X * WIDTH + THREAD_X, y = BLOCK_Y * HEIGHT + THREAD_Y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum = fma(a[y * n + k], b[k * n + x], sum);
  c[y * n + x] = sum;
}

KERNEL tiled(int n, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c) {
  SHARED float left[16][16], right[16][16];
  const int column = THREAD_X, row = THREAD_Y, x = BLOCK_X * 16 + column, y = BLOCK_Y * 16 + row;
  float sum = 0;
  for (int tile = 0; tile < n; tile += 16) {
    left[row][column] = a[y * n + tile + column];
    right[row][column] = b[(tile + row) * n + x];
    BARRIER;
    for (int k = 0; k < 16; ++k) sum = fma(left[row][k], right[k][column], sum);
    BARRIER;
  }
  c[y * n + x] = sum;
}

KERNEL transpose(int n, GLOBAL const float* in, GLOBAL float* out) {
  SHARED float tile[32][33];
  const int column = THREAD_X, row = THREAD_Y, x = BLOCK_X * 32, y = BLOCK_Y * 32;
  for (int k = 0; k < 32; k += 8) tile[row + k][column] = in[(y + row + k) * n + x + column];
  BARRIER;
  for (int k = 0; k < 32; k += 8) out[(x + row + k) * n + y + column] = tile[column][row + k];
}

KERNEL reduction(int n, GLOBAL const float* in, GLOBAL float* out) {
  SHARED float sums[256];
  const int own = THREAD_X, i = BLOCK_X * WIDTH + own;
  sums[own] = i < n ? in[i] : 0;
  BARRIER;
  for (int step = WIDTH / 2; step > 0; step /= 2) {
    if (own < step) sums[own] += sums[own + step];
    BARRIER;
  }
  if (own == 0) out[BLOCK_X] = sums[0];
}

KERNEL bodies(int n, GLOBAL const float* places, GLOBAL float* pulls) {
  const int i = BLOCK_X * WIDTH + THREAD_X;
  float x = 0, y = 0, z = 0;
  for (int j = 0; j < n; ++j) {
    const float dx = places[4 * j] - places[4 * i], dy = places[4 * j + 1] - places[4 * i + 1],
                dz = places[4 * j + 2] - places[4 * i + 2];
    const float square = fma(dx, dx, fma(dy, dy, fma(dz, dz, 0.01f)));
    const float pull = places[4 * j + 3] / (square * sqrt(square));
    x = fma(dx, pull, x);
    y = fma(dy, pull, y);
    z = fma(dz, pull, z);
  }
  pulls[3 * i] = x;
  pulls[3 * i + 1] = y;
  pulls[3 * i + 2] = z;
}

KERNEL escape(int n, GLOBAL int* counts) {
  const int x = BLOCK_X * WIDTH + THREAD_X, y = BLOCK_Y * HEIGHT + THREAD_Y;
  const float re = 3.0f * x / n - 2, im = 3.0f * y / n - 1.5f;
  float a = 0, b = 0;
  int count = 0;
  for (; count < 256 && a * a + b * b < 4; ++count) {
    const float next = a * a - b * b + re;
    b = 2 * a * b + im;
    a = next;
  }
  counts[y * n + x] = count;
}

KERNEL sparse(int n, GLOBAL const int* starts, GLOBAL const int* columns,
              GLOBAL const float* values, GLOBAL const float* x, GLOBAL float* y) {
  const int row = BLOCK_X * WIDTH + THREAD_X;
  if (row >= n) return;
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; ++k) sum = fma(values[k], x[columns[k]], sum);
  y[row] = sum;
}

KERNEL histogram(int n, GLOBAL const unsigned* data, GLOBAL unsigned* bins) {
  const int i = BLOCK_X * WIDTH + THREAD_X;
  if (i < n) ADD(&bins[data[i] % 256], 1U);
}
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)
