/* Checks for the test programs. One that fails says where, and makes the process exit with 1 at its end. */
#ifndef EXPECT_H
#define EXPECT_H

#include <stdio.h>

static int failures;

#define EXPECT(actual, wanted) expect_equal(actual, wanted, #actual, __FILE__, __LINE__)

static inline void expect_equal(long long actual, long long wanted, const char *what, const char *file, int line) {
  if (actual == wanted) return;
  fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, what, actual, wanted);
  failures++;
}

#endif
