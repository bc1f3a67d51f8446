/* Runs the command line in RUN as a client would: in a job that ends with this process, with a pipe for stdout.
   It copies the pipe to its end. With ABANDON set, it closes the pipe when that file appears, and waits.
   With CONFINE set, nobody may leave the job. */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

int main(void) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  if (!getenv("CONFINE")) limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_BREAKAWAY_OK;
  HANDLE job = CreateJobObjectA(NULL, NULL), from, to;
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  CreatePipe(&from, &to, NULL, 0);
  SetHandleInformation(to, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

  STARTUPINFOA start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = to, .hStdError = to};
  start.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  PROCESS_INFORMATION child;
  if (!CreateProcessA(NULL, getenv("RUN"), NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &start, &child)) return 90;
  if (!AssignProcessToJobObject(job, child.hProcess)) return 91;
  ResumeThread(child.hThread);
  CloseHandle(to);

  char bytes[4096];
  DWORD count, code;
  if (getenv("ABANDON")) {
    while (GetFileAttributesA(getenv("ABANDON")) == INVALID_FILE_ATTRIBUTES) Sleep(20);
  } else {
    while (ReadFile(from, bytes, sizeof bytes, &count, NULL)) fwrite(bytes, 1, count, stdout);
  }
  CloseHandle(from);
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &code);
  TerminateJobObject(job, 1);
  return code;
}
