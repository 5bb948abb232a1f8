#include "cli/renderer.hpp"
#include "cluster/network.hpp"

namespace samebrot::cli {

void leave_job(int status) { cluster::leave_job(status); }

}  // namespace samebrot::cli
