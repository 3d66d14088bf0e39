// The work of hawser.ts, on Open MPI's OSHMEM. It prints the seconds that one operation takes.
#include <shmem.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { kLength = (1 << 20) / sizeof(double) };

static int rank;
static int* flag;
static long* count;
static double* terms;
static double* sums;
// Alternate calls use alternate work arrays, as OpenSHMEM asks when no barrier lies between.
static double* work[2];
static long* sync[2];

static void putAndWait(long times) {
  static int round;
  for (long i = 0; i < times; i++) {
    round++;
    if (rank == 0) shmem_int_p(flag, round, 1);
    shmem_int_wait_until(flag, SHMEM_CMP_EQ, round);
    if (rank == 1) shmem_int_p(flag, round, 0);
  }
}

static void barrier(long times) {
  for (long i = 0; i < times; i++) shmem_barrier_all();
}

static void sum(long times) {
  for (long i = 0; i < times; i++) {
    shmem_double_sum_to_all(sums, terms, kLength, 0, 0, 2, work[i & 1], sync[i & 1]);
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// Rank 0's count holds for both.
static double secondsEach(void (*run)(long), long times) {
  if (rank == 0) shmem_long_p(count, times, 1);
  shmem_barrier_all();
  if (rank == 1) times = *count;
  shmem_barrier_all();
  const double start = now();
  run(times);
  return (now() - start) / (double)times;
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  void (*run)(long) = !strcmp(argv[1], "sum")       ? sum
                      : !strcmp(argv[1], "barrier") ? barrier
                                                    : putAndWait;
  shmem_init();
  rank = shmem_my_pe();
  flag = shmem_align(64, 64);
  count = shmem_align(64, 64);
  *flag = 0;
  terms = shmem_malloc(kLength * sizeof(double));
  sums = shmem_malloc(kLength * sizeof(double));
  for (int i = 0; i < kLength; i++) terms[i] = i + rank;
  for (int i = 0; i < 2; i++) {
    work[i] = shmem_malloc((kLength / 2 + 1) * sizeof(double));
    sync[i] = shmem_malloc(SHMEM_REDUCE_SYNC_SIZE * sizeof(long));
    for (int j = 0; j < SHMEM_REDUCE_SYNC_SIZE; j++) sync[i][j] = SHMEM_SYNC_VALUE;
  }

  double seconds = secondsEach(run, 1000);
  seconds = secondsEach(run, 1 + (long)(0.2 / seconds));
  seconds = secondsEach(run, 1 + (long)(1 / seconds));
  for (int i = 0; run == sum && i < kLength; i++) {
    if (sums[i] != 2 * i + 1) shmem_global_exit(1);
  }
  if (rank == 0) printf("figure %g\n", run == putAndWait ? seconds / 2 : seconds);
  shmem_finalize();
  return 0;
}
