import { STANDARD_INPUT, STANDARD_OUTPUT } from '../files';

export const STDIO = String.raw`
FILE *__standard_input = (FILE *)${STANDARD_INPUT}, *__standard_output = (FILE *)${STANDARD_OUTPUT};

char *fgets(char *line, int size, FILE *stream) { return __read_line(line, size, stream) ? line : 0; }

ssize_t getdelim(char **line, size_t *size, int delimiter, FILE *stream) {
  size_t length = 0;
  for (int byte; (byte = fgetc(stream)) >= 0;) {
    if (!*line || length + 2 > *size) *line = realloc(*line, *size = 2 * length + 120);
    (*line)[length++] = byte;
    (*line)[length] = 0;
    if (byte == delimiter) break;
  }
  return length > 0 ? length : -1;
}

ssize_t getline(char **line, size_t *size, FILE *stream) { return getdelim(line, size, '\n', stream); }

/* One conversion at a time, since only the format says which arguments are pointers. */
int vsnprintf(char *buffer, size_t size, const char *format, va_list list) {
  size_t length = 0;
  if (size > 0) *buffer = 0;
  while (*format) {
    char piece[80], *to = length < size ? buffer + length : 0;
    size_t room = length < size ? size - length : 0;
    if (*format != '%') {
      length += snprintf(to, room, "%c", *format++);
      continue;
    }
    int end = 0;
    do {
      if (*format != '*') piece[end++] = *format;
      else end += sprintf(piece + end, "%d", __builtin_va_arg(list, int));
    } while (*++format && end < 64 && strchr("-+ #'.*0123456789hlLqjzt", *format));
    char letter = piece[end++] = *format;
    piece[end] = 0;
    if (letter) format++;
    if (letter == '%') length += snprintf(to, room, piece);
    else if (letter == 's') length += snprintf(to, room, piece, __builtin_va_arg(list, char *));
    else if (strchr("eEfFgG", letter)) length += snprintf(to, room, piece, __builtin_va_arg(list, double));
    else length += snprintf(to, room, piece, __builtin_va_arg(list, long));
  }
  return length;
}

int vsprintf(char *buffer, const char *format, va_list list) { return vsnprintf(buffer, 1L << 31, format, list); }

int vasprintf(char **text, const char *format, va_list list) {
  *text = malloc(vsnprintf(0, 0, format, list) + 1);
  return vsprintf(*text, format, list);
}

int asprintf(char **text, const char *format, ...) { return vasprintf(text, format, __builtin_arguments); }
`;
