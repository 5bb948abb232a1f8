// The API's error state, and its words for each error.
#include "runtime/context.hpp"
#include "runtime/stop.hpp"

namespace samebrot::runtime {
namespace {

struct ErrorText {
  int code;
  const char *name, *description;
};

constexpr ErrorText error_texts[] = {
#include "error_texts.inc"
};

ErrorText text_of(int code) {
  for (const ErrorText& text : error_texts) {
    if (text.code == code) return text;
  }
  return {code, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

void refuse_call(const char* name) { refuse(name); }

extern "C" const char* cudaGetErrorName(int error) { return text_of(error).name; }
extern "C" const char* cudaGetErrorString(int error) { return text_of(error).description; }

extern "C" cudaError cudaPeekAtLastError() {
  query([] {});
  return last_error();
}

extern "C" cudaError cudaGetLastError() {
  const cudaError error = cudaPeekAtLastError();
  last_error() = cudaSuccess;
  return error;
}

// Programs that use the driver without linking it come this way.
extern "C" cudaError cudaGetDriverEntryPoint(const char* symbol) {
  refuse(std::string(symbol) + " of the driver API");
}

extern "C" cudaError cudaGetDriverEntryPointByVersion(const char* symbol) {
  return cudaGetDriverEntryPoint(symbol);
}

}  // namespace samebrot::runtime
