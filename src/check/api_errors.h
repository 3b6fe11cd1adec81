// api-error, and the copies and frees that fail because of their addresses.
//
// A failure is a finding unless the program reads it with cudaGetLastError or cudaPeekAtLastError
// and goes on to succeed; if the call's result is dropped, it must do so before any further work.
// One that is the machine's fault, such as running out of memory, is a finding only if dropped.
#pragma once

#include <cstdint>
#include <string_view>

#include "check/report/finding.h"

namespace heddle::check {

/// The call that is under way will fail because of this range.
void note_bad_range(uint64_t begin, uint64_t bytes);

void note_refusal(std::string_view reason);

/// For cudaEventElapsedTime, which succeeds here only because the work has happened to finish.
void report_early_timing();

void report_api_error(int code, std::string_view name);

/// A library has no last error to read, so only a result that is dropped counts as ignored.
void report_library_error(std::string_view function, int status);
void excuse_api_errors();
/// The calling thread issues work, so it is too late to read the failures that it has ignored.
void note_program_goes_on();

/// A kernel stops here, which is why later calls will fail.
void note_kernel_fault(Location location);
/// Every call fails from then on, so the program cannot free its memory.
bool has_stopped_kernel();

/// At an exit with a failure, for which the calling thread's last error was the likely reason.
void restore_last_api_error();

}  // namespace heddle::check
