// Asks the CUDA runtime questions, and holds each answer to the one that a GPU gave.
#pragma once

#include <cuda_runtime.h>
#include <doctest/doctest.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

/// Compares with gpu_answers.txt, or adds to the file that SAMEBROT_RECORD_ANSWERS names.
void answer(const std::string& question, const std::string& text);

/// Whether `has_happened` comes true in a while. That is long if the next recorded answer is
/// `answer_if_so`, so that a busy machine does not change it.
bool soon(const std::function<bool()>& has_happened, const std::string& answer_if_so);

/// Also clears the last error.
std::string text_of(cudaError_t error);
inline std::string text_of(const std::string& text) { return text; }
template <class Number>
std::string text_of(Number number) {
  return std::to_string(number);
}

#define ASK(...) answer(#__VA_ARGS__, text_of(__VA_ARGS__))
/// A call, and then something that it has set.
#define ASK_FOR(value, ...)                                            \
  do {                                                                 \
    const std::string status = text_of(__VA_ARGS__);                   \
    answer(#__VA_ARGS__ " -> " #value, status + " " + text_of(value)); \
  } while (false)
#define OK(...) REQUIRE((__VA_ARGS__) == cudaSuccess)

/// A topic's answers. The device is reset after it.
struct Topic {
  explicit Topic(const char* name);
  Topic(const Topic&) = delete;
  Topic& operator=(const Topic&) = delete;
  ~Topic();

  /// They are freed first, since driver 580 corrupts the heap once a reset has met one.
  static inline std::vector<cudaMipmappedArray_t> mipmaps;
};

#define TOPIC_IN(function, name) \
  static void function();        \
  TEST_CASE(name) {              \
    const Topic topic(name);     \
    function();                  \
  }                              \
  static void function()
#define TOPIC(name) TOPIC_IN(DOCTEST_ANONYMOUS(topic_), name)

// All three hold zeros.
int* on_device(std::size_t count = 64);
int* pinned(std::size_t count = 64);
int* managed(std::size_t count = 64);
/// Through a stream of its own, so it waits for nothing else.
int peek(const int* on_device);

cudaStream_t new_stream(unsigned flags = cudaStreamDefault);
cudaEvent_t new_event(unsigned flags = cudaEventDefault);
