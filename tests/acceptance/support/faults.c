/* Preloaded into a program to make its machine fail. A step is a call that makes a change last, or gives a file a
   name or takes it away. KILL_AT_STEP=n kills the program before its nth, and FULL_AT_STEP=n fills the disk there. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/types.h>

static atomic_int steps;

static int has_reached(const char *variable) {
  const char *limit = getenv(variable);
  return limit && steps >= atoi(limit);
}

#define NEXT(name) ((typeof(&name))dlsym(RTLD_NEXT, #name))
#define STEP(name, parameters, ...)                  \
  int name parameters {                              \
    steps++;                                         \
    if (has_reached("KILL_AT_STEP")) raise(SIGKILL); \
    return NEXT(name)(__VA_ARGS__);                  \
  }
#define WRITE(name)                                                  \
  ssize_t name(int file, const void *bytes, size_t size, off_t at) { \
    if (!has_reached("FULL_AT_STEP")) return NEXT(name)(file, bytes, size, at); \
    errno = ENOSPC;                                                  \
    return -1;                                                       \
  }

STEP(fsync, (int file), file)
STEP(fdatasync, (int file), file)
STEP(unlink, (const char *path), path)
STEP(rename, (const char *from, const char *to), from, to)
STEP(renameat, (int a, const char *from, int b, const char *to), a, from, b, to)
STEP(linkat, (int a, const char *from, int b, const char *to, int flags), a, from, b, to, flags)
WRITE(pwrite)
WRITE(pwrite64)
