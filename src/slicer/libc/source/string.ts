export const STRING = `
void bzero(void *block, size_t size) { memset(block, 0, size); }
void bcopy(const void *from, void *to, size_t size) { memmove(to, from, size); }
void *mempcpy(void *to, const void *from, size_t size) { return (char *)memcpy(to, from, size) + size; }
char *strcpy(char *to, const char *from) { return memcpy(to, from, strlen(from) + 1); }
char *stpcpy(char *to, const char *from) { size_t length = strlen(from); return strcpy(to, from) + length; }
char *strcat(char *to, const char *from) { strcpy(to + strlen(to), from); return to; }
char *strerror(int code) { return code == 2 ? "No such file or directory" : "Unknown error"; }

char *strncpy(char *to, const char *from, size_t size) {
  size_t length = strnlen(from, size);
  memcpy(to, from, length);
  memset(to + length, 0, size - length);
  return to;
}

char *strncat(char *to, const char *from, size_t most) {
  char *end = to + strlen(to);
  size_t length = strnlen(from, most);
  memcpy(end, from, length);
  end[length] = 0;
  return to;
}

char *strndup(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  char *copy = malloc(length + 1);
  memcpy(copy, text, length);
  copy[length] = 0;
  return copy;
}

char *strdup(const char *text) { return strndup(text, strlen(text)); }

void *memchr(const void *block, int byte, size_t size) {
  for (unsigned char *at = block; size > 0; at++, size--) if (*at == (unsigned char)byte) return at;
  return 0;
}

char *strchr(const char *text, int byte) {
  for (; *text != (char)byte; text++) if (!*text) return 0;
  return text;
}

char *strrchr(const char *text, int byte) {
  for (long at = strlen(text); at >= 0; at--) if (text[at] == (char)byte) return text + at;
  return 0;
}

char *index(const char *text, int byte) { return strchr(text, byte); }
char *rindex(const char *text, int byte) { return strrchr(text, byte); }
char *basename(const char *path) { char *slash = strrchr(path, '/'); return slash ? slash + 1 : path; }
char *strpbrk(const char *text, const char *set) { text += strcspn(text, set); return *text ? text : 0; }

char *strstr(const char *text, const char *part) {
  for (size_t length = strlen(part); strncmp(text, part, length); text++) if (!*text) return 0;
  return text;
}

char *strcasestr(const char *text, const char *part) {
  for (size_t length = strlen(part); strncasecmp(text, part, length); text++) if (!*text) return 0;
  return text;
}

char *strsep(char **rest, const char *separators) {
  char *word = *rest;
  if (!word) return 0;
  char *end = strpbrk(word, separators);
  if (end) *end++ = 0;
  *rest = end;
  return word;
}

char *strtok_r(char *text, const char *separators, char **rest) {
  if (!text) text = *rest;
  text += strspn(text, separators);
  char *end = text + strcspn(text, separators);
  int isEmpty = end == text;
  if (*end) *end++ = 0;
  *rest = end;
  return isEmpty ? 0 : text;
}

char *strtok(char *text, const char *separators) { static char *rest; return strtok_r(text, separators, &rest); }
`;
