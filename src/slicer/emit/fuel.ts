/** Generated code counts its steps down in `fuel`, a small integer, and reports each time that runs out. */

const STEPS_AT_ONCE = 1 << 22;

/** In steps, of which a statement takes one. */
const JUMP_COST = 4;
const LIBRARY_COST = 64;
const BYTES_A_STEP = 64;

export function declareFuel(supervisor: string, maxSteps: number): string {
  const tank = Math.min(STEPS_AT_ONCE, Math.ceil(maxSteps));
  return `var fuel=${tank};
    function unreported(){return ${tank}-fuel;}
    function refuel(){const steps=unreported();fuel=${tank};${supervisor}.spend(steps);}
    function pay(steps){if((fuel-=steps)<0)refuel();}`;
}

/**
 * For a call or a round of a loop. The test is in a function of its own, which engines inline: a call of `refuel` in each
 * loop would have the whole procedure compiled again the first time that each was reached.
 */
export function toll(statements: number): string {
  return `pay(${statements + JUMP_COST});`;
}

export function spendOnBytes(bytes: number | string): string {
  return `fuel-=${bytes}/${BYTES_A_STEP}&0xfffffff;`;
}

export const SPEND_ON_LIBRARY = `fuel-=${LIBRARY_COST};`;
