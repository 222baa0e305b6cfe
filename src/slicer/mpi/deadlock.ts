/** Says where the ranks of a job are stuck. */
import { pushTo } from '../../model/lists';
import type { Blame } from '../../model/prediction';
import { Refused } from '../refusal';
import type { Meeting } from './meeting';
import type { Process } from './process';
import { describeRanks } from './rankRanges';
import type { World } from './world';

const capitalized = (text: string): string => text[0].toUpperCase() + text.slice(1);

function describeStuck(world: World, site: number, stuck: Process[]): Blame {
  const { routine, frames } = world.sites[site];
  const [{ index, waiting, idlePolls }] = stuck;
  const callers = frames.slice(1, 4).map(({ file, line }) => `${file}:${line}`);
  const call = callers.length > 0 ? `${routine} (called from ${callers.join(', from ')})` : routine;
  const who = capitalized(describeRanks(stuck.map(({ index }) => index)));
  const [isOne, spins] = [stuck.length === 1, waiting?.giveUp && idlePolls > 0];
  const verb = spins ? `${isOne ? 'keeps' : 'keep'} calling` : `${isOne ? 'is' : 'are'} in`;
  const cause = `${isOne ? 'It' : `Rank ${index}`} waits for ${waiting?.describe()}.`;
  return world.blame(site, `${who} ${verb} ${call}. ${cause}`);
}

export function deadlock(world: World): Refused {
  const bySite = new Map<number, Process[]>();
  const ended: number[] = [];
  for (const process of world.processes) {
    if (process.hasEnded) ended.push(process.index);
    else pushTo(bySite, process.rank.site, process);
  }
  const others = ended.length > 0 ? `, and ${describeRanks(ended)} ${ended.length > 1 ? 'have' : 'has'} ended` : '';
  const places = [...bySite].map(([site, stuck]) => describeStuck(world, site, stuck));
  return new Refused('deadlock', `The program deadlocks: no rank can go on${others}.`, places);
}

export function unfinishedCollective(world: World, meeting: Meeting): Refused {
  const { site, owner } = meeting.first;
  const message = `The program ends without ${describeRanks(meeting.absent())} having joined a collective.`;
  return world.fault(message, [world.blame(site, `Rank ${owner.index} calls ${meeting.name}.`)]);
}
