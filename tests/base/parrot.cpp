// A child for child_test.cpp. Repeats its arguments and its input, gives the variables that they
// name on standard error, and exits with their number.
#include <iostream>

#include "base/system.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string> words = samebrot::own_arguments(argc, argv);
  if (words == std::vector<std::string>{"quiet"}) return 9;
  for (const std::string& word : words) {
    std::cout << '[' << word << ']';
    std::cerr << '[' << samebrot::environment_variable(word) << ']';
  }
  std::cout << std::cin.rdbuf();
  return static_cast<int>(words.size());
}
