import { read, scalarAt } from './expressions';
import {
  type Action,
  BUILT_IN,
  type Expression,
  type Label,
  type Place,
  type Procedure,
  SCALAR_BYTES,
  type ScalarType,
  type Variable,
} from './program';

/** Appends to the body of one procedure. */
export class Builder {
  /** The source statement that is being lowered. */
  at: Place = BUILT_IN;
  private labelCount = 0;

  constructor(readonly procedure: Procedure) {}

  add(action: Action): void {
    this.procedure.body.push({ ...action, at: this.at });
  }

  temporary(type: ScalarType): Variable {
    return { name: '', at: this.at, bytes: SCALAR_BYTES[type], type, storage: 'local' };
  }

  assign(variable: Variable, value: Expression): void {
    if (variable.type !== value.type) throw new TypeError(`${value.type} assigned to ${variable.type}`);
    this.add({ kind: 'assign', variable, value });
  }

  /** Storing a scalar at its own address assigns it. */
  store(address: Expression, value: Expression): void {
    const variable = scalarAt(value.type, address);
    if (variable) this.assign(variable, value);
    else this.add({ kind: 'store', address, value });
  }

  /** The value as it is now, whatever later statements change. */
  hold(value: Expression): Expression {
    if (value.kind === 'constant' || value.kind === 'address' || value.kind === 'procedure') return value;
    const variable = this.temporary(value.type);
    this.assign(variable, value);
    return read(variable);
  }

  newLabel(): Label {
    return this.labelCount++;
  }

  place(label: Label): void {
    this.add({ kind: 'label', label });
  }

  goto(label: Label, written = false): void {
    this.add({ kind: 'goto', label, written });
  }

  branch(condition: Expression, ifTrue: Label, ifFalse: Label, test?: 'head' | 'plain'): void {
    this.add({ kind: 'branch', condition, ifTrue, ifFalse, test });
  }
}
