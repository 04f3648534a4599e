/*
 * Preloaded into a JVM, this watches the files below FAULTS_ROOT.
 *
 * With FAULTS_TRACE it appends every change and every sync to that file, for SimulatedDisk.
 * With FAULTS_CONTROL it makes calls fail as that file says, which FaultSwitch maps too.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum kind { CREATE, MKDIR, WRITE, TRUNCATE, SYNC, RENAME, REMOVE };

struct control {
  int64_t calls;            /* counts the calls that could be made to fail */
  int64_t fail_at;          /* the number of the first that does; 0 for none */
  int64_t fail_for_millis;  /* how long the calls after it fail too */
  int64_t error;            /* the errno */
  int64_t no_shared_memory; /* as on many network file systems */
  int64_t failed_reads;
};

static const char *root;
static int trace = -1;
static volatile struct control *control;
static int64_t failing_until;

/* Held across each watched call, so that the trace has them in the order of their effects. */
static pthread_mutex_t order = PTHREAD_MUTEX_INITIALIZER;

__attribute__((constructor)) static void start(void) {
  const char *path;
  if ((path = getenv("FAULTS_TRACE")))
    trace = syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
  if ((path = getenv("FAULTS_CONTROL"))) {
    int fd = syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
    control = (void *)syscall(SYS_mmap, NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (control == MAP_FAILED) abort();
    close(fd);
  }
  root = getenv("FAULTS_ROOT");
}

static int below_root(const char *path) {
  size_t length = root ? strlen(root) : 0;
  /* The hard links to a live log are not traced: nothing reads them after a crash. */
  const char *suffix = strrchr(path, '.');
  if (suffix && !strcmp(suffix, ".link")) return 0;
  return root && !strncmp(path, root, length) && (path[length] == '/' || !path[length]);
}

static int path_of(int fd, char *path) {
  char link[32];
  snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
  ssize_t length = readlink(link, path, PATH_MAX - 1);
  path[length < 0 ? 0 : length] = 0;
  return length > 0;
}

static int watched_fd(int fd, char *path) { return path_of(fd, path) && below_root(path); }

static int watched_name(int folder, const char *name, char *path) {
  path[0] = 0;
  if (name[0] != '/') {
    if (folder == AT_FDCWD ? !getcwd(path, PATH_MAX) : !path_of(folder, path)) return 0;
    strncat(path, "/", PATH_MAX - 1 - strlen(path));
  }
  strncat(path, name, PATH_MAX - 1 - strlen(path));
  return below_root(path);
}

/* Takes the lock, and returns whether the call may go ahead. */
static int enter(void) {
  pthread_mutex_lock(&order);
  if (!control) return 1;
  int64_t call = ++control->calls;
  if (!control->fail_at || call < control->fail_at) return 1;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  int64_t millis = now.tv_sec * 1000 + now.tv_nsec / 1000000;
  if (call == control->fail_at) failing_until = millis + control->fail_for_millis;
  else if (millis >= failing_until) return 1;
  errno = control->error;
  return 0;
}

static long leave(long result) {
  int error = errno;
  pthread_mutex_unlock(&order);
  errno = error;
  return result;
}

/* An event is four numbers (kind, offset, the two lengths), the path below the root, the data. */
static void record(enum kind kind, const char *path, int64_t offset, const void *data, size_t size) {
  if (trace < 0) return;
  path += strlen(root);
  int64_t head[] = {kind, offset, strlen(path), size};
  struct iovec parts[] = {{head, sizeof head}, {(void *)path, head[2]}, {(void *)data, size}};
  if (syscall(SYS_writev, trace, parts, 3) != (long)(sizeof head + head[2] + size)) abort();
}

static int open_file(int folder, const char *name, int flags, mode_t mode) {
  char path[PATH_MAX];
  if (!watched_name(folder, name, path)) return syscall(SYS_openat, folder, name, flags, mode);
  if (!enter()) return leave(-1);
  int existed = !access(path, F_OK);
  int fd = syscall(SYS_openat, folder, name, flags, mode);
  if (fd >= 0 && !existed) record(CREATE, path, 0, NULL, 0);
  else if (fd >= 0 && (flags & O_TRUNC)) record(TRUNCATE, path, 0, NULL, 0);
  return leave(fd);
}

#define OPEN(folder)                                         \
  va_list more;                                              \
  va_start(more, flags);                                     \
  mode_t mode = flags & O_CREAT ? va_arg(more, mode_t) : 0;  \
  va_end(more);                                              \
  return open_file(folder, name, flags, mode)

int open(const char *name, int flags, ...) { OPEN(AT_FDCWD); }
int open64(const char *name, int flags, ...) { OPEN(AT_FDCWD); }
int openat(int folder, const char *name, int flags, ...) { OPEN(folder); }
int openat64(int folder, const char *name, int flags, ...) { OPEN(folder); }

/* An offset of -1 stands for the descriptor's own position. */
static ssize_t put(int fd, const void *data, size_t size, off64_t offset) {
  return offset < 0 ? syscall(SYS_write, fd, data, size) : syscall(SYS_pwrite64, fd, data, size, offset);
}

static ssize_t write_file(int fd, const void *data, size_t size, off64_t offset) {
  char path[PATH_MAX];
  if (!watched_fd(fd, path)) return put(fd, data, size, offset);
  if (!enter()) {
    /* Every other failed write gets half way first. */
    if (control->calls % 2) put(fd, data, size / 2, offset);
    errno = control->error;
    return leave(-1);
  }
  ssize_t done = put(fd, data, size, offset);
  if (done > 0) record(WRITE, path, offset < 0 ? lseek(fd, 0, SEEK_CUR) - done : offset, data, done);
  return leave(done);
}

ssize_t write(int fd, const void *data, size_t size) { return write_file(fd, data, size, -1); }
ssize_t pwrite(int fd, const void *data, size_t size, off_t at) { return write_file(fd, data, size, at); }
ssize_t pwrite64(int fd, const void *data, size_t size, off64_t at) { return write_file(fd, data, size, at); }

static int may_read(int fd) {
  char path[PATH_MAX];
  if (!control || !watched_fd(fd, path)) return 1;
  int allowed = enter();
  control->failed_reads += !allowed;
  return leave(allowed);
}

ssize_t read(int fd, void *data, size_t size) { return may_read(fd) ? syscall(SYS_read, fd, data, size) : -1; }
ssize_t pread64(int fd, void *data, size_t size, off64_t at) {
  return may_read(fd) ? syscall(SYS_pread64, fd, data, size, at) : -1;
}
ssize_t pread(int fd, void *data, size_t size, off_t at) { return pread64(fd, data, size, at); }

/* The JDK then copies with read and write. */
ssize_t sendfile64(int to, int from, off64_t *offset, size_t size) { return errno = EINVAL, -1; }
ssize_t copy_file_range(int from, off64_t *from_at, int to, off64_t *to_at, size_t size, unsigned flags) {
  return errno = EINVAL, -1;
}

int ftruncate64(int fd, off64_t size) {
  char path[PATH_MAX];
  if (!watched_fd(fd, path)) return syscall(SYS_ftruncate, fd, size);
  int result = enter() ? syscall(SYS_ftruncate, fd, size) : -1;
  if (!result) record(TRUNCATE, path, size, NULL, 0);
  return leave(result);
}
int ftruncate(int fd, off_t size) { return ftruncate64(fd, size); }

/* The real disk need not sync: no real power is cut. */
int fsync(int fd) {
  char path[PATH_MAX];
  if (!watched_fd(fd, path)) return syscall(SYS_fsync, fd);
  if (!enter()) return leave(-1);
  record(SYNC, path, 0, NULL, 0);
  return leave(0);
}
int fdatasync(int fd) { return fsync(fd); }

int renameat(int from_folder, const char *from, int to_folder, const char *to) {
  char path[PATH_MAX], target[PATH_MAX];
  if (!watched_name(from_folder, from, path) || !watched_name(to_folder, to, target))
    return syscall(SYS_renameat2, from_folder, from, to_folder, to, 0);
  int result = enter() ? syscall(SYS_renameat2, from_folder, from, to_folder, to, 0) : -1;
  if (!result) record(RENAME, path, 0, target + strlen(root), strlen(target + strlen(root)));
  return leave(result);
}
int rename(const char *from, const char *to) { return renameat(AT_FDCWD, from, AT_FDCWD, to); }

int unlinkat(int folder, const char *name, int flags) {
  char path[PATH_MAX];
  if (!watched_name(folder, name, path)) return syscall(SYS_unlinkat, folder, name, flags);
  int result = enter() ? syscall(SYS_unlinkat, folder, name, flags) : -1;
  if (!result) record(REMOVE, path, 0, NULL, 0);
  return leave(result);
}
int unlink(const char *name) { return unlinkat(AT_FDCWD, name, 0); }
int rmdir(const char *name) { return unlinkat(AT_FDCWD, name, AT_REMOVEDIR); }
int remove(const char *name) { return unlink(name) && (errno != EISDIR || rmdir(name)) ? -1 : 0; }

int mkdir(const char *name, mode_t mode) {
  char path[PATH_MAX];
  if (!watched_name(AT_FDCWD, name, path)) return syscall(SYS_mkdirat, AT_FDCWD, name, mode);
  int result = enter() ? syscall(SYS_mkdirat, AT_FDCWD, name, mode) : -1;
  if (!result) record(MKDIR, path, 0, NULL, 0);
  return leave(result);
}

void *mmap64(void *address, size_t size, int protection, int flags, int fd, off64_t offset) {
  char path[PATH_MAX];
  if (fd >= 0 && control && control->no_shared_memory && watched_fd(fd, path))
    return errno = ENODEV, MAP_FAILED;
  return (void *)syscall(SYS_mmap, address, size, protection, flags, fd, offset);
}
void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset) {
  return mmap64(address, size, protection, flags, fd, offset);
}
