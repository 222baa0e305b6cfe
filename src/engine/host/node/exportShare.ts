import type { InputFile } from '../../../io/source';
import { cutWindow } from '../../../model/cut/window';
import { type Diagnostic, FaultLog } from '../../../model/diagnostics';
import type { TimeRange } from '../../../model/scope';
import { checkShareBudget } from '../../stream/budget';
import { buildShare } from '../../team/buildShare';
import { findLoops } from '../../team/findLoops';
import { planShares } from '../../team/planShares';
import type { WrittenFile } from './drafts';
import { FileTeam, type Seat } from './fileTeam';
import { readInTurn, writePart } from './writePart';

export interface ShareOptions {
  output: string;
  run?: string;
  from?: number;
  to?: number;
  /** Look for loops. */
  iterations?: boolean;
  /** For this process. */
  memoryBytes?: number;
  patienceMs?: number;
}

export interface SharedExport {
  files: WrittenFile[];
  /** Left out for the whole trace. */
  range?: TimeRange;
  loops: number;
  originNs: bigint;
  durationNs: number;
  diagnostics: Diagnostic[];
  run: string;
  runs: string[];
}

/** Writes one process's part of a Parquet data set. The first process returns once the set is whole, and says what it has. */
export async function exportShare(
  seat: Seat,
  inputs: InputFile[],
  options: ShareOptions,
): Promise<SharedExport | undefined> {
  const { output, from, to } = options;
  const shared = await planShares(inputs, readInTurn, options.run);
  checkShareBudget(shared.plan, seat.size, options.memoryBytes);
  const team = await FileTeam.meet(seat, output, inputs, options.patienceMs);
  try {
    const trace = await buildShare(shared, team, readInTurn);
    const { originNs, durationNs } = trace;
    const { startNs, endNs } = cutWindow(trace, { startNs: from ?? 0, endNs: to ?? durationNs });
    const range = startNs === 0 && endNs === durationNs ? undefined : { startNs, endNs };
    const boundariesNs = options.iterations ? await findLoops(trace, team) : [];
    const choice = { scope: { ranges: range && [range] }, boundariesNs };
    await writePart(trace, { format: 'tables', as: 'parquet', choice, part: team.index }, team.output);
    const reports = await team.tellFirst({ files: team.output.files, tallies: shared.faults.tallies() });
    if (!reports) return undefined;
    team.output.keep();
    team.output.discard();
    const faults = new FaultLog();
    for (const { tallies } of reports) faults.append(tallies);
    const files = reports.flatMap((report) => report.files);
    return {
      files,
      range,
      loops: boundariesNs.length,
      originNs,
      durationNs,
      diagnostics: faults.diagnostics(),
      run: shared.run,
      runs: shared.runs,
    };
  } catch (error) {
    throw await team.abandon(error as Error);
  }
}
