// Windows looks in the program's folder before any other, but first takes a DLL of that name that
// is loaded already.
#include "launcher/launcher.hpp"

namespace samebrot::launcher {

void redirect(Invocation& invocation, const std::filesystem::path& folder) {
  for (const char* name : {"samebrot-device.dll", "cudart64_12.dll", "cudart64_13.dll",
                           "nvcuda.dll", "cublas64_12.dll", "cublas64_13.dll"}) {
    invocation.preloaded_dlls.push_back(stand_in(folder, name));
  }
}

}  // namespace samebrot::launcher
