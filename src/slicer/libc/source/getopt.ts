/** As glibc's, it moves the options before the other arguments. */
export const GETOPT = `
struct option { const char *name; int has_arg, *flag, val; };
char *optarg;
int optind = 1, opterr = 1, optopt = '?';

/* The rest of a cluster of letters, and how many arguments that are not options were passed to reach it. */
char *__option_letters;
int __options_passed;

void __bring_forward(char **argv, int from, int to) {
  char *moved = argv[from];
  for (; from > to; from--) argv[from] = argv[from - 1];
  argv[to] = moved;
}

int __take_option_argument(int argc, char **argv) {
  if (optind + __options_passed >= argc) return 0;
  __bring_forward(argv, optind + __options_passed, optind);
  optarg = argv[optind++];
  return 1;
}

/* Gives the row of the one option that the word names or begins, -1 for none and -2 for several. */
int __find_long_option(const char *word, const struct option *options) {
  int found = -1;
  size_t length = strcspn(word, "=");
  for (int row = 0; options[row].name; row++) {
    if (strncmp(options[row].name, word, length)) continue;
    if (!options[row].name[length]) return row;
    found = found == -1 ? row : -2;
  }
  return found;
}

int __getopt(int argc, char **argv, const char *letters, const struct option *options, int *chosen, int takesOneDash) {
  int order = *letters == '+' || *letters == '-' ? *letters++ : 0, lacking = *letters == ':' ? ':' : '?';
  optarg = 0;
  if (optind == 0) optind = 1, __option_letters = 0;
  if (!__option_letters || !*__option_letters) {
    int at = optind;
    for (; at < argc && (argv[at][0] != '-' || !argv[at][1]); at++) {
      if (order == '+') return -1;
      if (order == '-') return optarg = argv[optind++], 1;
    }
    if (at >= argc) return -1;
    __options_passed = at - optind;
    __bring_forward(argv, at, optind);
    char *word = argv[optind] + 1;
    if (!strcmp(word, "-")) return optind++, -1;
    int isLong = *word == '-', row = -1;
    if (options && (isLong || (takesOneDash && (word[1] || !strchr(letters, *word))))) {
      row = __find_long_option(word + isLong, options);
      isLong = isLong || row != -1 || !strchr(letters, *word);
    }
    if (options && isLong) {
      optind++;
      if (row < 0) return optopt = 0, '?';
      const struct option *option = options + row;
      char *equals = strchr(word, '=');
      if (equals && !option->has_arg) return optopt = option->val, '?';
      if (equals) optarg = equals + 1;
      else if (option->has_arg == 1 && !__take_option_argument(argc, argv)) return optopt = option->val, lacking;
      if (chosen) *chosen = row;
      return option->flag ? (*option->flag = option->val, 0) : option->val;
    }
    __option_letters = word;
  }
  char letter = *__option_letters++, *known = letter == ':' ? 0 : strchr(letters, letter);
  if (!*__option_letters) optind++;
  if (!known) return optopt = letter, '?';
  if (known[1] != ':') return letter;
  char *attached = __option_letters;
  __option_letters = 0;
  if (*attached) optarg = attached, optind++;
  else if (known[2] != ':' && !__take_option_argument(argc, argv)) return optopt = letter, lacking;
  return letter;
}

int getopt(int argc, char **argv, const char *letters) { return __getopt(argc, argv, letters, 0, 0, 0); }

int getopt_long(int argc, char **argv, const char *letters, const struct option *options, int *chosen) {
  return __getopt(argc, argv, letters, options, chosen, 0);
}

int getopt_long_only(int argc, char **argv, const char *letters, const struct option *options, int *chosen) {
  return __getopt(argc, argv, letters, options, chosen, 1);
}
`;
