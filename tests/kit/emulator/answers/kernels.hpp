// The few kernels that the questions need, for plain C++ to launch.
#pragma once

#include <cuda_runtime.h>

/// Each takes (int* place, int number).
enum class Kernel : unsigned char {
  /// Appends the number to the decimal digits at the place, so that they show an order.
  append,
  /// Stores the number, and then has the whole system see it.
  publish,
  /// Returns once the place holds the number.
  await,
  /// The same, while it counts its turns at place[1].
  await_busily,
  /// Adds 1, and sets the condition in place[2] and place[3] to whether that is still below the
  /// number.
  count_up,
  /// Sets that condition to the number.
  decide,
  trap,
};

const void* address_of(Kernel kernel);
const void* variable_of_four_ints();

/// A GPU that loads a kernel waits for those that are running.
void load_kernels();

cudaError_t launch(Kernel kernel, int* place, int number, cudaStream_t stream = nullptr);
/// From a source whose default stream is the thread's own.
cudaError_t append_per_thread(int* place, int number);
cudaError_t copy_per_thread(void* to, const void* from, std::size_t size);
