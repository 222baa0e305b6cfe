import { pointerTo } from '../ir/expressions';
import { BUILT_IN, type FrontEnd, type Program } from '../ir/program';
import { Refused } from '../refusal';
import { addBuiltInModules } from './lower/builtInModules';
import { lowerData } from './lower/data';
import { declareEntries, declareUnit } from './lower/declare';
import { evaluate } from './lower/evaluate';
import { rereadUnits } from './lower/io';
import { lowerProcedure } from './lower/procedures';
import type { Scope, World } from './lower/scope';
import { bind } from './lower/storage';
import { SourceReader } from './source/reader';
import { parseUnits } from './syntax/units';
import { Code } from './values/code';

function newWorld(wholeBlocks: string[]): World {
  const budget = { work: 0, statements: 0 };
  return {
    ...{ modules: new Map(), externals: new Map(), definitions: new Map(), shared: new Map(), rereadUnits: new Set() },
    ...{ units: [], typeDefinitions: [], depth: 0, wholeBlocks, budget, evaluate, bind },
    startup: new Code({ name: '', parameters: [], body: [] }, budget),
  };
}

const withContained = (scope: Scope): Scope[] => [scope, ...scope.contained.flatMap(withContained)];

const holdsData = ({ unit }: Scope): boolean => unit.kind === 'module' || unit.kind === 'blockData';

function refuseTwins(what: string, scopes: Scope[]): never {
  const places = scopes.map(({ unit: { at } }) => ({ file: at.file, line: at.line, message: 'One starts here.' }));
  throw new Refused('source', `There is more than one ${what}: give the files of one program.`, places);
}

function register(world: World, scope: Scope): void {
  const { kind, name } = scope.unit;
  if (kind === 'module') {
    const twin = world.modules.get(name);
    if (twin && twin.unit.at !== BUILT_IN) refuseTwins(`module ${name}`, [twin, scope]);
    // A stand-in for MPI's module would bring other handles.
    if (!twin) world.modules.set(name, scope);
  } else if (kind === 'function' || kind === 'subroutine') {
    world.externals.set(name, [...(world.externals.get(name) ?? []), scope]);
  }
}

export const lowerFortran: FrontEnd = (...sources) => lowerWith([], sources);

function lowerWith(wholeBlocks: string[], sources: Parameters<FrontEnd>): Program {
  const [units, files, settings] = sources;
  const reader = new SourceReader(files, settings);
  const world = newWorld(wholeBlocks);
  addBuiltInModules(world);
  const outer = reader
    .readUnits(units)
    .flatMap(parseUnits)
    .map((unit) => declareUnit(world, unit));
  const externals = outer.flatMap((scope) => [scope, ...declareEntries(scope)]);
  for (const scope of externals) register(world, scope);
  for (const { contained } of outer.filter(holdsData)) contained.push(...contained.flatMap(declareEntries));
  world.units = externals.flatMap(withContained);
  world.rereadUnits = rereadUnits(world.units);

  const mains = outer.filter(({ unit }) => unit.kind === 'program');
  if (mains.length === 0) throw new Refused('source', 'There is no main program among the Fortran files.');
  if (mains.length > 1) refuseTwins('main program', mains);
  for (const scope of externals) {
    if (holdsData(scope)) lowerData(scope);
    for (const procedure of holdsData(scope) ? scope.contained : [scope]) lowerProcedure(procedure);
  }
  world.startup.add({ kind: 'call', callee: pointerTo(mains[0].procedure), args: [] });
  const procedures = world.units.filter((scope) => !holdsData(scope)).map(({ procedure }) => procedure);
  const withWhole = (block: string): Program => lowerWith([...wholeBlocks, block], sources);
  return { entry: world.startup.procedure, procedures, files: reader.filesRead(), withWhole };
}
