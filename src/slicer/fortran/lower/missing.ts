/** Calls of procedures whose source is not given. */
import { pointerTo, read } from '../../ir/expressions';
import type { Expression } from '../../ir/program';
import { fail } from '../fault';
import { rootName } from '../syntax/tree';
import { ZERO } from '../values/integers';
import { newScalar, scalar } from '../values/scalars';
import { INTEGER, isNumeric, machineType, type Operand } from '../values/types';
import { type Actual, inOrder } from './arguments';
import { interfaceOf } from './callees';
import { anchorOf, anchorsOf, hasEffects, isHandle } from './recovery';
import type { Scope } from './scope';
import { dummiesOf, resultOf } from './signature';
import { resolveType, typeSpecOf } from './typing';

const BLAS =
  /^(i[sdcz]amax|(s|d|c|z|sc|dz|cs|zd)(axpy|copy|scal|swap|dot[cu]?|nrm2|asum|rot[gm]?|ger[cu]?|(ge|gb|sy|he|tr)(mv|mm|sv|sm|rk|r2k)))$/;
const LAPACK =
  /^(ilaenv|[sdcz](ge|gb|gt|gg|sy|sp|sb|st|he|hp|po|pp|pb|pt|tr|or|un|la)(svx?|trf|trs|tri|ev[drx]?|gv[dx]?|svd|sdd|ls[dsy]?|qrf|gqr|mqr|con|mch|nge|cpy|set|swp))$/;
const FFTW = /^[ds]?fftwf?_(?!mpi)/;
/** These libraries communicate on their own. */
const PARALLEL =
  /^(blacs_|sl_init$|p[sdcz](ge|sy|he|po|tr)\w{2,4}$|petsc|hypre_|[sdcz]mumps$|fftwf?_mpi|parmetis|decomp_2d|transpose_[xyz]_to_|shmem_)/;

const missingReason = (name: string): string => `The source of ${name} is not among the files.`;

/** Stands for a missing procedure that is passed as an argument. */
export function missingPointer(scope: Scope, name: string): Expression {
  const { at } = scope.code;
  const body = [{ kind: 'unsupported' as const, reason: missingReason(name), changes: [], mayCommunicate: true, at }];
  return pointerTo({ name: '', parameters: [], body });
}

function changedBy(scope: Scope, name: string, actuals: Actual[], signature?: Scope): Actual[] {
  if (signature) {
    const dummies = dummiesOf(signature);
    const ordered =
      inOrder(
        actuals,
        dummies.map((dummy) => dummy.name),
      ) ?? [];
    const isInput = (index: number): boolean =>
      dummies[index]?.attributes.has('in') || dummies[index]?.attributes.has('value');
    return actuals.filter((actual) => !isInput(ordered.indexOf(actual)));
  }
  if (!BLAS.test(name) && !LAPACK.test(name) && !FFTW.test(name)) return actuals;
  // Their integer scalars are sizes, except for LAPACK's last and FFTW's first.
  const output = LAPACK.test(name) && !/^.la/.test(name) ? actuals.at(-1) : FFTW.test(name) ? actuals[0] : undefined;
  const isSize = ({ value, term }: Actual): boolean =>
    value?.type.base === 'integer' && !value.extents && (BLAS.test(name) || !scope.find(rootName(term) ?? '')?.bounds);
  return actuals.filter((actual) => actual === output || !isSize(actual));
}

export function callMissing(
  scope: Scope,
  name: string,
  actuals: Actual[],
  isFunction: boolean,
  entity = scope.find(name),
): Operand {
  const { code } = scope;
  const signature = interfaceOf(entity);
  const isKnown = BLAS.test(name) || LAPACK.test(name) || FFTW.test(name);
  const changed = isFunction && isKnown && !FFTW.test(name) ? [] : changedBy(scope, name, actuals, signature);
  const changes = changed.flatMap(({ value, term }) => {
    if (value && !value.access) return [];
    return (value && anchorOf(value)) ?? anchorsOf(scope, [term]);
  });
  const isHanded = ({ value, term, fault }: Actual): boolean =>
    value?.type.base === 'derived' || isHandle(scope, term) || (fault !== undefined && hasEffects(scope, term));
  const mayCommunicate = !isKnown && (PARALLEL.test(name) || actuals.some(isHanded));
  const action = {
    kind: 'unsupported' as const,
    reason: missingReason(name),
    changes,
    mayCommunicate,
    isCall: true,
    missing: isKnown ? undefined : name,
  };
  const declared = isFunction ? (signature ? resultOf(signature) : (entity ?? scope.lookUp(name))) : undefined;
  if (!declared) {
    code.add(action);
    return scalar(INTEGER, ZERO);
  }
  if (declared.fault || declared.bounds) fail(declared.fault ?? action.reason);
  const type = code.folding(() => resolveType(declared.scope, typeSpecOf(declared)));
  if (isNumeric(type) && type.base !== 'complex') {
    const result = code.temporary(machineType(type));
    code.add({ ...action, result });
    return scalar(type, read(result));
  }
  const value = newScalar(code, type);
  code.add({ ...action, changes: [...changes, anchorOf(value) as Expression] });
  return value;
}
