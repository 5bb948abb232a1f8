#include "samebrot/error.hpp"
#include "textbook_run.hpp"

namespace textbook {

Run run_on_gpu(const View& /*view*/, samebrot::Precision /*precision*/) {
  throw samebrot::MachineError("this build has no CUDA");
}

}  // namespace textbook
