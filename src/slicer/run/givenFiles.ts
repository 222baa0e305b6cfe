import type { SourceFile } from '../../model/prediction';

/**
 * The file that a running program opens: by its path, by the end of its path, or else by its base name, since dropped
 * files may have lost their folders.
 */
export function givenFile(files: SourceFile[], path: string): SourceFile | undefined {
  const endingIn = (end: string): SourceFile | undefined => files.find((file) => `/${file.path}`.endsWith(`/${end}`));
  return (
    files.find((given) => given.path === path) ?? endingIn(path) ?? endingIn(path.slice(path.lastIndexOf('/') + 1))
  );
}
