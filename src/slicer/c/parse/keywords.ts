const words = (text: string): Set<string> => new Set(text.split(/\s+/));

export const TYPE_WORDS = words(`void char short int long float double signed unsigned _Bool _Complex __int128
  __float128 _Float128 __auto_type`);

/** Those that change nothing in a run of one thread. */
export const IDLE_QUALIFIERS = words('volatile restrict register auto _Atomic _Thread_local _Noreturn __extension__');

export const SPECIFIERS = new Set([
  ...TYPE_WORDS,
  ...IDLE_QUALIFIERS,
  ...words('const typedef extern static inline struct union enum typeof __attribute__ _Alignas'),
]);

export const KEYWORDS = new Set([
  ...SPECIFIERS,
  ...words(`if else for while do switch case default goto break continue return sizeof _Alignof _Generic
    _Static_assert asm __real__ __imag__`),
]);
