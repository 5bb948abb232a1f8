// A parent lends memory to its child, which changes it. Exits with 77 if there is no GPU.
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

namespace {

void insist(bool truth, const char* claim) {
  if (truth) return;
  std::printf("not so: %s\n", claim);
  std::exit(1);
}
#define INSIST(...) insist(__VA_ARGS__, #__VA_ARGS__)
#define OK(...) INSIST((__VA_ARGS__) == cudaSuccess)

// The two small ones share a page, and the large one starts within it.
constexpr std::array<int, 3> counts{100, 300, 50'000};

struct Loan {
  std::array<cudaIpcMemHandle_t, counts.size()> memory;
  cudaIpcEventHandle_t event;
};

__global__ void count_from(int* values, int count, int first) {
  for (int index = 0; index < count; ++index) values[index] = first + index;
}

__global__ void add_to_itself(int* values, int count) {
  for (int index = 0; index < count; ++index) values[index] += values[index];
}

void borrow(int line) {
  Loan loan{};
  if (recv(line, &loan, sizeof loan, MSG_WAITALL) != sizeof loan) return;
  cudaEvent_t done = nullptr;
  OK(cudaIpcOpenEventHandle(&done, loan.event));
  std::array<void*, counts.size()> values{};
  for (std::size_t each = 0; each < counts.size(); ++each) {
    OK(cudaIpcOpenMemHandle(&values[each], loan.memory[each], cudaIpcMemLazyEnablePeerAccess));
    if (each == 0) count_from<<<1, 1>>>(static_cast<int*>(values[0]), counts[0], 7);
    add_to_itself<<<1, 1>>>(static_cast<int*>(values[each]), counts[each]);
  }
  OK(cudaEventRecord(done));
  char word = 0;
  INSIST(write(line, &word, 1) == 1 && read(line, &word, 1) == 0);
  for (void* each : values) OK(cudaIpcCloseMemHandle(each));
}

// The checks must allow for the child, which alone writes the first.
__global__ void count_wrong(const int* values, int count, int* wrong) {
  for (int index = 0; index < count; ++index) {
    if (values[index] != 2 * (7 + index)) ++*wrong;
  }
}

void lend(int line, pid_t child) {
  Loan loan{};
  std::array<int*, counts.size()> values{};
  for (std::size_t each = 0; each < counts.size(); ++each) {
    OK(cudaMalloc(&values[each], counts[each] * sizeof(int)));
    if (each != 0) count_from<<<1, 1>>>(values[each], counts[each], 7);
    OK(cudaIpcGetMemHandle(&loan.memory[each], values[each]));
  }
  cudaEvent_t done = nullptr;
  OK(cudaEventCreateWithFlags(&done, cudaEventInterprocess | cudaEventDisableTiming));
  OK(cudaIpcGetEventHandle(&loan.event, done));
  OK(cudaDeviceSynchronize());
  char word = 0;
  INSIST(write(line, &loan, sizeof loan) == sizeof loan && read(line, &word, 1) == 1);

  int* wrong = nullptr;
  OK(cudaMallocManaged(&wrong, sizeof(int)));
  *wrong = 0;
  OK(cudaStreamWaitEvent(nullptr, done));
  for (std::size_t each = 0; each < counts.size(); ++each)
    count_wrong<<<1, 1>>>(values[each], counts[each], wrong);
  OK(cudaDeviceSynchronize());
  INSIST(*wrong == 0);

  void* own = nullptr;
  cudaIpcMemHandle_t handle{};
  INSIST(cudaIpcOpenMemHandle(&own, loan.memory[0], cudaIpcMemLazyEnablePeerAccess) ==
         cudaErrorDeviceUninitialized);
  INSIST(cudaIpcGetMemHandle(&handle, wrong) == cudaErrorInvalidValue);
  close(line);
  int status = -1;
  INSIST(waitpid(child, &status, 0) == child && status == 0);
  for (int* each : values) OK(cudaFree(each));
}

}  // namespace

int main() {
  std::array<int, 2> lines{};
  INSIST(socketpair(AF_UNIX, SOCK_STREAM, 0, lines.data()) == 0);
  const pid_t child = fork();
  close(lines[child == 0 ? 0 : 1]);
  if (child == 0) {
    borrow(lines[1]);
  } else if (cudaFree(nullptr) == cudaSuccess) {
    lend(lines[0], child);
  } else {
    return std::getenv("SAMEBROT_REQUIRE_GPU") == nullptr ? 77 : 1;
  }
}
