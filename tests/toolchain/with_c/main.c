#include <windows.h>

int main(void) {
  int new = GetCurrentProcessId() == 0;  // no C++ compiler takes this name
  return new;
}
