// What the device says of itself.
#include <set>

#include "ask.hpp"

namespace {

TOPIC("the attributes that CUDA 12.4 knows") {
  // The place on the bus, the memory and its cache, which an H100 and an H200 do not share.
  const std::set<int> of_one_machine{33, 34, 36, 37, 38, 50, 108, 131, 134};
  // A GPU has these features, and the emulator says that it lacks them.
  const std::set<int> unclaimed{44,  96,  102, 103, 107, 110, 112, 114, 116, 117, 118,
                                119, 120, 121, 122, 123, 124, 125, 127, 128, 129};
  for (int attribute = 0; attribute <= cudaDevAttrHostNumaId; ++attribute) {
    if (of_one_machine.contains(attribute) || unclaimed.contains(attribute)) continue;
    int value = -7;
    const cudaError_t status = cudaDeviceGetAttribute(&value, cudaDeviceAttr(attribute), 0);
    answer("attribute " + text_of(attribute), text_of(status) + " " + text_of(value));
  }
}

}  // namespace
