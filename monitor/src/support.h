/* Memory and messages. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <stddef.h>

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define NEW(type, count) ((type *)allocate(count, sizeof(type)))

/* Zeroed. Ends the process if memory has run out, since a send has no way to say that it went uncounted. */
void *allocate(size_t count, size_t size);
_Noreturn void out_of_memory(void);

/* The caller frees the text. */
__attribute__((format(printf, 1, 2))) char *format_text(const char *format, ...);

/* One line on standard error. */
__attribute__((format(printf, 1, 2))) void tell(const char *format, ...);

#endif
