/** Whether an address names the machine that it is used on, and so another one for each user. */
export const isLoopback = ({ hostname }: URL): boolean =>
  /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/.test(hostname);

/** With this, and a sentence, `strobe open` refuses a file that is no longer the one that it listed. */
export const FILE_CHANGED_STATUS = 409;
