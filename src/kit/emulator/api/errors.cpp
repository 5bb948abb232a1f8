// The API's error state, and its words for each error.
#include <utility>

#include "api/call.hpp"

namespace samebrot::device::api {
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

cudaError& last_error(Caller caller) {
  thread_local std::array<cudaError, 2> errors{};
  return errors[caller.major == 12 ? 0 : 1];
}

const char* cudaGetErrorName(Caller /*caller*/, int error) { return text_of(error).name; }

const char* cudaGetErrorString(Caller /*caller*/, int error) { return text_of(error).description; }

cudaError cudaPeekAtLastError(Caller caller) {
  guarded(caller, require_visible_device);
  return last_error(caller);
}

cudaError cudaGetLastError(Caller caller) {
  cudaPeekAtLastError(caller);
  return std::exchange(last_error(caller), cudaSuccess);
}

}  // namespace samebrot::device::api
