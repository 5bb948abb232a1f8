namespace {
__global__ void idle() {}
}  // namespace

int main() {
  idle<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
