// One sample at a time, on any CPU.
#include "cpu/sampler.hpp"

namespace samebrot::cpu {

void sample_scalar(const fractal::Iterator& iterator, const SampleList& list) {
  std::visit(
      [&](const auto& method) {
        for (std::size_t index = 0; index < list.size && !*list.stop; ++index) {
          finish_alone(method, list, index);
        }
      },
      iterator);
}

}  // namespace samebrot::cpu
