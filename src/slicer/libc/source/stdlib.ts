export const STDLIB = `
long __strtol(const char *text, char **end, int base, int isSigned) {
  int length, overflows;
  long value = __parse_integer(text, base, isSigned, &length, &overflows);
  if (end) *end = text + length;
  if (overflows) errno = 34;
  return value;
}

double strtod(const char *text, char **end) {
  int length;
  double value = __parse_floating(text, &length);
  if (end) *end = text + length;
  return value;
}

long strtol(const char *text, char **end, int base) { return __strtol(text, end, base, 1); }
long long strtoll(const char *text, char **end, int base) { return __strtol(text, end, base, 1); }
long strtoimax(const char *text, char **end, int base) { return __strtol(text, end, base, 1); }
unsigned long strtoul(const char *text, char **end, int base) { return __strtol(text, end, base, 0); }
unsigned long long strtoull(const char *text, char **end, int base) { return __strtol(text, end, base, 0); }
unsigned long strtoumax(const char *text, char **end, int base) { return __strtol(text, end, base, 0); }
float strtof(const char *text, char **end) { return strtod(text, end); }
int atoi(const char *text) { return __parse_integer(text, 10, 1, 0, 0); }
long atol(const char *text) { return __parse_integer(text, 10, 1, 0, 0); }
long long atoll(const char *text) { return __parse_integer(text, 10, 1, 0, 0); }
double atof(const char *text) { return __parse_floating(text, 0); }

typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t, lldiv_t;
div_t div(int top, int bottom) { return (div_t){top / bottom, top % bottom}; }
ldiv_t ldiv(long top, long bottom) { return (ldiv_t){top / bottom, top % bottom}; }
lldiv_t lldiv(long top, long bottom) { return ldiv(top, bottom); }

double modf(double value, double *whole) { *whole = trunc(value); return isinf(value) ? 0 : value - *whole; }
float modff(float value, float *whole) { *whole = truncf(value); return isinf(value) ? 0 : value - *whole; }
void sincos(double angle, double *sine, double *cosine) { *sine = sin(angle); *cosine = cos(angle); }

double frexp(double value, int *exponent) {
  *exponent = value != 0 && isfinite(value) ? ilogb(value) + 1 : 0;
  return ldexp(value, -*exponent);
}

/* A merge sort, which keeps equal items in order as glibc's does. */
void qsort(void *items, size_t itemCount, size_t itemSize, int (*compare)(const void *, const void *)) {
  long count = itemCount, size = itemSize;
  char *from = items, *merged = malloc(count * size);
  for (long run = 1; run < count; run *= 2) {
    for (long start = 0; start < count; start += 2 * run) {
      long middle = start + run < count ? start + run : count, end = middle + run < count ? middle + run : count;
      for (long left = start, right = middle, to = start; to < end; to++) {
        int takesLeft = right == end || (left < middle && compare(from + left * size, from + right * size) <= 0);
        memcpy(merged + to * size, from + (takesLeft ? left++ : right++) * size, size);
      }
    }
    memcpy(from, merged, count * size);
  }
  free(merged);
}

void *bsearch(const void *key, const void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = (low + high) / 2;
    char *item = (char *)items + middle * size;
    int order = compare(key, item);
    if (order == 0) return item;
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  return 0;
}

void (*__exit_handlers[32])(void);
int __exit_handler_count;

int atexit(void (*handler)(void)) {
  if (__exit_handler_count == 32) return -1;
  __exit_handlers[__exit_handler_count++] = handler;
  return 0;
}

void __run_exit_handlers(void) { while (__exit_handler_count > 0) __exit_handlers[--__exit_handler_count](); }
`;
