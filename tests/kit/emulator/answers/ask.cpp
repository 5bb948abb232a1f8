#include "ask.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <thread>
#include <utility>

#include "kernels.hpp"

namespace {

const char* const recording = std::getenv("SAMEBROT_RECORD_ANSWERS");
/// The topic's lines that are still to come.
std::deque<std::string> expected;

void write_line(const std::string& line) {
  std::ofstream(recording, std::ios::app) << line << '\n';
}

// Formatting a source moves the spaces in its questions.
std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

int* zeroed(int* values, std::size_t count) {
  OK(cudaMemset(values, 0, count * sizeof(int)));
  OK(cudaDeviceSynchronize());
  return values;
}

}  // namespace

Topic::Topic(const char* name) {
  load_kernels();
  const std::string heading = std::string("# ") + name;
  if (recording != nullptr) {
    write_line(heading);
    return;
  }
  std::ifstream file(SAMEBROT_GPU_ANSWERS);
  std::string line;
  while (std::getline(file, line) && line != heading) {
  }
  expected.clear();
  while (std::getline(file, line) && !line.starts_with('#')) expected.push_back(line);
}

Topic::~Topic() {
  CHECK(expected.empty());
  for (cudaMipmappedArray_t mipmap : std::exchange(mipmaps, {})) cudaFreeMipmappedArray(mipmap);
  cudaDeviceReset();
  cudaGetLastError();
}

void answer(const std::string& question, const std::string& text) {
  const std::string line = question + ": " + text;
  if (recording != nullptr) {
    write_line(line);
    return;
  }
  REQUIRE_MESSAGE(!expected.empty(), "the GPU was not asked ", question);
  CHECK_MESSAGE(without_spaces(line) == without_spaces(expected.front()), "the GPU gave ",
                expected.front());
  expected.pop_front();
}

bool soon(const std::function<bool()>& has_happened, const std::string& answer_if_so) {
  const bool is_expected = !expected.empty() && expected.front().ends_with(": " + answer_if_so);
  const int naps = is_expected ? 30'000 : recording != nullptr ? 500 : 20;
  for (int nap = 0; nap < naps && !has_happened(); ++nap)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return has_happened();
}

std::string text_of(cudaError_t error) {
  cudaGetLastError();
  return cudaGetErrorName(error);
}

int* on_device(std::size_t count) {
  int* values = nullptr;
  OK(cudaMalloc(&values, count * sizeof(int)));
  return zeroed(values, count);
}

int* pinned(std::size_t count) {
  int* values = nullptr;
  OK(cudaMallocHost(&values, count * sizeof(int)));
  return zeroed(values, count);
}

int* managed(std::size_t count) {
  int* values = nullptr;
  OK(cudaMallocManaged(&values, count * sizeof(int)));
  return zeroed(values, count);
}

int peek(const int* on_device) {
  int value = -1;
  cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  OK(cudaMemcpyAsync(&value, on_device, sizeof value, cudaMemcpyDefault, stream));
  OK(cudaStreamSynchronize(stream));
  OK(cudaStreamDestroy(stream));
  return value;
}

cudaStream_t new_stream(unsigned flags) {
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

cudaEvent_t new_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  OK(cudaEventCreateWithFlags(&event, flags));
  return event;
}
