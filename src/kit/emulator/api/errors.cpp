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

constexpr ErrorText driver_error_texts[] = {
#include "driver_error_texts.inc"
};

constexpr ErrorText blas_status_texts[] = {
    {0, "CUBLAS_STATUS_SUCCESS", "success"},
    {1, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
    {3, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
    {7, "CUBLAS_STATUS_INVALID_VALUE",
     "an unsupported value or parameter was passed to the function"},
    {11, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
    {13, "CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"},
    {15, "CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"}};

ErrorText text_of(int code, std::span<const ErrorText> texts = error_texts) {
  for (const ErrorText& text : texts) {
    if (text.code == code) return text;
  }
  return {code, "unrecognized error code", "unrecognized error code"};
}

int blas_status(cudaError error) {
  switch (error) {
    case cudaErrorInvalidResourceHandle:
    case cudaErrorNoDevice:
      return 1;
    case cudaErrorMemoryAllocation:
      return 3;
    case cudaErrorInvalidValue:
      return 7;
    case cudaErrorInvalidPitchValue:
      return 11;
    case cudaErrorNotSupported:
      return 15;
    default:
      return 13;
  }
}

}  // namespace

// The driver has none of the runtime's words for what is wrong with an argument.
cudaError report_error(Caller caller, cudaError error) {
  if (caller.library == Caller::Library::blas) return static_cast<cudaError>(blas_status(error));
  if (caller.library == Caller::Library::runtime)
    return error == cudaErrorNotReady ? error : last_error(caller) = error;
  if (error == cudaErrorInvalidDeviceFunction) return cudaErrorInvalidResourceHandle;
  return error >= cudaErrorInvalidConfiguration && error <= cudaErrorInvalidNormSetting
             ? cudaErrorInvalidValue
             : error;
}

// For these two, `variant` asks for the description.
cudaError cuGetErrorName(Caller caller, int error, const char** words) {
  return guarded(caller, [&] {
    const ErrorText text = text_of(error, driver_error_texts);
    at(words) = nullptr;
    require(*text.name == 'C');
    *words = caller.variant != 0 ? text.description : text.name;
  });
}

const char* cublasGetStatusName(Caller caller, int status) {
  const ErrorText text = text_of(status, blas_status_texts);
  return caller.variant != 0 ? text.description : text.name;
}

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
