import type { Place } from '../ir/program';
import type { Supervisor } from '../run/supervisor';
import type { Context, Node } from '../slice/contexts';
import type { LibraryNode } from '../slice/dependences';
import type { Slicer } from '../slice/slicer';
import type { Layout } from './layout';
import type { Numbering, Scope } from './scope';

/** What the functions of one slice share. */
export interface Module {
  slicer: Slicer;
  scope: Scope;
  layout: Layout;
  supervisor: Supervisor;
  /** The contexts that can pause, and so are generators. */
  pausing: Set<Context>;
  places: Numbering<Place>;
  sites: Numbering<LibraryNode>;
  dropped: Numbering<Node>;
  nameOf(context: Context): string;
}
