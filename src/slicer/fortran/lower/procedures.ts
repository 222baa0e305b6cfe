/** Lowers a unit and the procedures that it contains. */
import { addressOf, operandsOf, read } from '../../ir/expressions';
import type { Expression, Statement, Variable } from '../../ir/program';
import { attempt } from '../fault';
import { ZERO } from '../values/integers';
import { rawOf } from '../values/scalars';
import { Body } from './body';
import { lowerData } from './data';
import { guarded, unknownValue } from './recovery';
import type { Scope } from './scope';
import { dummiesOf, parametersOf, resultOf } from './signature';

function variablesIn(statements: Statement[]): Set<Variable> {
  const found = new Set<Variable>();
  const visit = (expression: Expression): void => {
    if (expression.kind === 'read' || expression.kind === 'address') found.add(expression.variable);
    operandsOf(expression).forEach(visit);
  };
  for (const statement of statements) {
    if (statement.kind === 'assign') found.add(statement.variable);
    for (const part of Object.values(statement).flat()) {
      if (typeof part === 'object' && part !== null && 'kind' in part) visit(part as Expression);
    }
  }
  return found;
}

/** The host's variables that its internal procedures use become static. Gives them. */
function shareWithContained(host: Scope): Variable[] {
  const { code, procedure } = host;
  const used = variablesIn(host.contained.flatMap((inner) => inner.procedure.body));
  const shared = [...used].filter((variable) => code.locals.has(variable));
  for (const variable of shared) {
    variable.storage = 'static';
    const position = procedure.parameters.indexOf(variable);
    if (position < 0) continue;
    const parameter: Variable = { ...variable, storage: 'local' };
    procedure.parameters[position] = parameter;
    host.prologue.unshift({ kind: 'assign', variable, value: read(parameter), at: host.unit.at });
  }
  return shared;
}

export function lowerProcedure(scope: Scope): void {
  const { code, procedure, unit, world } = scope;
  parametersOf(scope);
  const result = resultOf(scope);
  // These do something on entry, even if the body never names them.
  for (const entity of [
    ...dummiesOf(scope).filter(({ attributes }) => attributes.has('out')),
    ...(result ? [result] : []),
  ]) {
    attempt(
      () => world.bind(entity),
      () => undefined,
    );
  }
  lowerData(scope);
  const exit = code.newLabel();
  const alternate = unit.dummies.includes('*') ? code.cell(ZERO) : undefined;
  attempt(
    () => new Body(scope, exit, alternate).lower(),
    (reason) => {
      code.statements.length = 0;
      code.add({ kind: 'unsupported', reason, changes: [], mayCommunicate: true });
    },
  );
  code.at = unit.at;
  code.place(exit);
  for (const inner of scope.contained) lowerProcedure(inner);
  const shared = shareWithContained(scope);
  if (shared.length > 0 && unit.prefixes.includes('recursive')) {
    const reason = `A recursive call of ${unit.name} changes the variables that it shares with its internal procedures, which is not supported.`;
    scope.epilogue.push({ kind: 'unsupported', reason, changes: shared.map(addressOf), at: unit.at });
  }
  const { returns } = procedure;
  const value =
    result && returns
      ? guarded(
          scope,
          () => code.hold(rawOf(world.bind(result))),
          (reason) => unknownValue(scope, reason, returns, []),
        )
      : alternate?.get();
  procedure.body = [...scope.prologue, ...code.statements, ...scope.epilogue, { kind: 'return', value, at: unit.at }];
}
