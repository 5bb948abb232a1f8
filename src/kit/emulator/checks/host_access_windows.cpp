#include <windows.h>

#include "checks/host_access.hpp"

namespace samebrot::checks {
namespace {

LONG WINAPI on_exception(EXCEPTION_POINTERS* exception) {
  const EXCEPTION_RECORD& record = *exception->ExceptionRecord;
  if (record.ExceptionCode == EXCEPTION_ACCESS_VIOLATION &&
      is_device_address(record.ExceptionInformation[1]))
    explain_crash(record.ExceptionInformation[1], {});
  return EXCEPTION_CONTINUE_SEARCH;
}

}  // namespace

void catch_crashes() { AddVectoredExceptionHandler(0, on_exception); }

}  // namespace samebrot::checks
