/** Every parser that Strobe has. A new one is a line here. */
import type { Files } from '../openHere';
import type { Input } from './mutate/files';
import * as texts from './seeds/texts';
import * as traces from './seeds/traces';
import { tryArguments } from './tryArguments';
import { tryFormat, tryFortranInput, trySource } from './trySource';
import * as on from './tryText';
import { tryStreamed, tryTrace } from './tryTrace';

export interface Target {
  /** The folder of `src/` whose quoted words a long run tries in the input. */
  code: string;
  /** How many inputs the tests try. */
  quickRuns: number;
  seeds(): Promise<Input[]>;
  /**
   * Gives how it ended, which is a result or a refusal. It throws only for a fault of Strobe's. Unless it is thorough,
   * it may leave out the analyses, which cost far more than reading.
   */
  use(input: Input, isThorough: boolean): string | Promise<string>;
}

type Seeds<Seed> = () => Seed[] | Promise<Seed[]>;

const asInput = (files: Files): Input =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]));

const ofFiles = (code: string, seeds: Seeds<Files>, use: Target['use'] = tryTrace, quickRuns = 20): Target => ({
  code,
  quickRuns,
  seeds: async () => (await seeds()).map(asInput),
  use,
});

const ofText = (
  code: string,
  seeds: Seeds<string>,
  use: (text: string) => string | Promise<string>,
  quickRuns = 200,
): Target =>
  ofFiles(
    code,
    async () => (await seeds()).map((text) => ({ text })),
    (input) => use(Object.values(input).join('')),
    quickRuns,
  );

export const TARGETS: Record<string, Target> = {
  paraver: ofFiles('formats/paraver', traces.paraver),
  otf2: ofFiles('formats/otf2', traces.otf2),
  streamed: ofFiles('formats/paraver', () => [...traces.paraver(), ...traces.otf2()], tryStreamed),
  paje: ofFiles('formats/paje', traces.paje),
  ctf: ofFiles('formats/ctf', traces.ctf),
  ftrace: ofFiles('formats/linux', traces.ftrace),
  perf: ofFiles('formats/linux', traces.perf),
  chrome: ofFiles('formats/chrome', traces.chrome),
  perfetto: ofFiles('formats/perfetto', traces.perfetto),
  cell: ofFiles('formats/cell', traces.cell),
  monitoring: ofFiles('formats/monitoring', traces.monitoring),
  matrix: ofFiles('formats/matrix', traces.matrix),
  strobe: ofFiles('formats/strobe', traces.strobe),
  archive: ofFiles('io', traces.archives),
  link: ofText('formats/strobe', texts.dataLinks, on.tryAddress, 15),
  html: ofText('share', texts.htmlFiles, on.tryHtmlFile, 10),
  address: ofText('share', texts.addresses, on.tryAddress),
  fragment: ofText('share', texts.fragments, on.tryFragment),
  savedView: ofText('share', texts.savedViews, on.trySavedView),
  message: ofText('ui/embed', texts.messages, on.tryMessage),
  search: ofText('analysis/search', texts.searches, on.trySearch),
  eventFilter: ofText('analysis/events', texts.eventFilters, on.tryEventFilter),
  field: ofText('model', texts.fields, on.tryField),
  topology: ofText('analysis/placement/topology', texts.topologies, on.tryTopology),
  hwloc: ofText('analysis/placement/topology', texts.hwloc, on.tryHwloc, 40),
  hosts: ofText('analysis/placement', texts.hosts, on.tryHosts),
  sql: ofText('engine/sql', texts.queries, on.trySql),
  arguments: ofText('cli/commands', texts.commandLines, tryArguments, 60),
  colours: ofText('slicer/c', texts.sourceLines, on.tryColours, 20),
  c: ofFiles('slicer/c', () => texts.programs('c', ['halo3d.c', 'particles.c']), trySource),
  fortran: ofFiles('slicer/fortran', () => texts.programs('fortran', ['wavefront.f90']), trySource),
  cFormat: ofText('slicer/libc', texts.cFormats, tryFormat('a.c'), 10),
  fortranFormat: ofText('slicer/fortran/library', texts.fortranFormats, tryFormat('a.f90'), 10),
  fortranInput: ofText('slicer/fortran/library', texts.fortranInputs, tryFortranInput, 10),
};
