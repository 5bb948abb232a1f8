// nvcc's questions about a lambda's type. clang has one kind of lambda, which host and device can
// both name, as they can nvcc's __host__ __device__ lambdas.
#pragma once
#pragma GCC system_header

namespace samebrot_shim {

constexpr bool starts_with(const char* text, const char* start) {
  return *start == '\0' || (*text == *start && starts_with(text + 1, start + 1));
}

constexpr bool is_lambda_after_equals(const char* text) {
  return *text == '=' ? starts_with(text, "= (lambda") : is_lambda_after_equals(text + 1);
}

template <class T>
constexpr bool is_lambda() {
  return is_lambda_after_equals(__PRETTY_FUNCTION__);
}

}  // namespace samebrot_shim

#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) \
  ::samebrot_shim::is_lambda<__remove_cvref(__VA_ARGS__)>()
