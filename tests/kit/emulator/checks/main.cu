#include <cstdio>

#include "scenario.cuh"

std::map<std::string, Scenario>& scenarios() {
  static std::map<std::string, Scenario> all;
  return all;
}

// With no name, it runs all the correct ones.
int main(int count, char** arguments) {
  if (count > 2) return scenarios().at(arguments[1]).buggy(), 0;
  int status = 0;
  for (const auto& [name, scenario] : scenarios()) {
    if (count > 1 && name != arguments[1]) continue;
    if (scenario.correct() && cudaDeviceSynchronize() == cudaSuccess) continue;
    std::printf("%s is wrong\n", name.c_str());
    status = 2;
  }
  return status;
}
