#include "device/compiling.hpp"

namespace samebrot::device {

machine::Compiler* kernel_compiler() { return nullptr; }

}  // namespace samebrot::device
