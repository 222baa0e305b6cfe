import { hostPrefix, type LaneBytes, lossesIn, systemLaneLabel, type Traffic } from '../../engine/api';
import { counted, formatBytes, formatCount, formatShare } from '../../model/quantities';
import { hasRole } from '../../model/system';
import { formatDuration, formatInstant } from '../../model/time';
import { durationsJson, latencyTable } from './latencies';
import type { Section } from './section';
import { blocks, TOP, threadJson, topTable } from './systemText';

const CPUS_PRINTED = 256;

export const cpuSection: Section = {
  applies: (info) => hasRole(info, 'occupant'),
  async compute({ engine, trace: { handle, info }, scope }) {
    const { durationNs, busyNs, cpus, threads, uncertain } = await engine.analyse(handle, 'cpuUse', { scope });
    const { lanes } = info;
    const byCpu = (key: 'busyNs' | 'idleNs' | 'headNs' | 'switches', listed = cpus) =>
      Object.fromEntries(listed.map((cpu) => [`${hostPrefix(lanes, cpu.lane)}${lanes[cpu.lane].id}`, cpu[key]]));
    const byThread = threads.map(({ lane, ns, turns }) => ({ ...threadJson(info, lane), ns, turns }));
    const headed = cpus.filter(({ headNs }) => headNs > 0);
    const share = formatShare(busyNs / (durationNs * cpus.length));
    return {
      json: {
        busyNs,
        busyNsByCpu: byCpu('busyNs'),
        idleNsByCpu: byCpu('idleNs'),
        headNsByCpu: byCpu('headNs', headed),
        switchesByCpu: byCpu('switches'),
        topThreads: byThread.slice(0, TOP).filter(({ ns }) => ns > 0),
        byThread,
        uncertain,
      },
      lines: () =>
        blocks(
          'CPU use',
          uncertain,
          [
            cpus.length > 0
              ? `Busy for ${formatDuration(busyNs)}, ${share} of ${counted(cpus.length, 'CPU')}.`
              : 'No CPU is seen to switch threads.',
          ],
          topTable(
            ['CPU', 'Busy', 'Share', 'Switches', 'Before first switch'],
            cpus,
            (cpu) => [
              systemLaneLabel(lanes, cpu.lane),
              formatDuration(cpu.busyNs),
              formatShare(cpu.busyNs / durationNs),
              formatCount(cpu.switches),
              cpu.headNs > 0 ? formatDuration(cpu.headNs) : '',
            ],
            CPUS_PRINTED,
          ),
          topTable(['Thread', 'CPU time', 'Of one CPU', 'Turns'], threads, ({ lane, ns, turns }) => [
            systemLaneLabel(lanes, lane),
            formatDuration(ns),
            formatShare(ns / durationNs),
            formatCount(turns),
          ]),
        ),
    };
  },
};

export const ioSection: Section = {
  applies: (info) => hasRole(info, 'syscall') || hasRole(info, 'request'),
  needsCounters: true,
  async compute({ engine, trace: { handle, info }, scope }) {
    const { calls, disks, uncertain } = await engine.analyse(handle, 'ioUse', { scope });
    const label = (lane: number) => systemLaneLabel(info.lanes, lane);
    const byThread = calls.lanes.map(({ lane, ...bytes }) => ({ ...threadJson(info, lane), ...bytes }));
    const byDevice = disks.lanes.map(({ lane, ...bytes }) => ({ device: label(lane), ...bytes }));
    const cells = ({ lane, read, write }: LaneBytes) => [label(lane), formatBytes(read), formatBytes(write)];
    const moved = (where: string, who: string, { readBytes, writeBytes, lanes }: Traffic) => [
      `${where}: ${formatBytes(readBytes)} read, ${formatBytes(writeBytes)} written.`,
      ...topTable([who, 'Read', 'Written'], lanes, cells),
    ];
    return {
      json: {
        readBytes: calls.readBytes,
        writeBytes: calls.writeBytes,
        topThreads: byThread.slice(0, TOP),
        byThread,
        disks: { readBytes: disks.readBytes, writeBytes: disks.writeBytes, byDevice },
        uncertain,
      },
      lines: () =>
        blocks(
          'I/O',
          uncertain,
          hasRole(info, 'syscall')
            ? moved('At the system call, with pipes and sockets', 'Thread', calls)
            : ['The trace has no system calls.'],
          hasRole(info, 'request') ? moved('At the disks', 'Device', disks) : [],
        ),
    };
  },
};

export const threadStatesSection: Section = {
  applies: (info) => hasRole(info, 'threadState'),
  async compute({ engine, trace: { handle, info }, scope }) {
    const [{ threads, uncertain, ...times }, wakeups] = await Promise.all([
      engine.analyse(handle, 'threadStates', { scope }),
      engine.analyse(handle, 'latencies', { scope, of: 'wakeups' }),
    ]);
    const wakeupsOfLane = new Map(wakeups.rows.map((row) => [row.lane, durationsJson(row)]));
    const byThread = threads.map(({ lane, ...own }) => ({
      ...threadJson(info, lane),
      ...own,
      wakeups: wakeupsOfLane.get(lane),
    }));
    const [running, runnable, blocked] = [times.runningNs, times.runnableNs, times.blockedNs].map(formatDuration);
    return {
      json: { ...times, threads: threads.length, wakeups: durationsJson(wakeups.all), byThread, uncertain },
      lines: () =>
        blocks(
          'Thread states',
          uncertain,
          [`${counted(threads.length, 'thread')}: ${running} running, ${runnable} runnable, ${blocked} blocked.`],
          topTable(['Thread', 'Running', 'Runnable', 'Blocked'], threads, (thread) => [
            systemLaneLabel(info.lanes, thread.lane),
            ...[thread.runningNs, thread.runnableNs, thread.blockedNs].map(formatDuration),
          ]),
          latencyTable('From wake-up to CPU', wakeups, TOP),
        ),
    };
  },
};

export const lostSection: Section = {
  applies: ({ lanes, losses = [] }) => losses.length > 0 || lanes.some(({ kind }) => kind === 'cpu'),
  async compute({ trace: { info }, scope }) {
    const losses = lossesIn(info, scope);
    // A loss counts where it begins, so that adjoining windows add up.
    const fromNs = scope.ranges?.[0]?.startNs || Number.NEGATIVE_INFINITY;
    const begun = losses.filter(({ startNs }) => startNs >= fromNs);
    const [events, packets] = (['events', 'packets'] as const).map((key) =>
      begun.reduce((sum, loss) => sum + loss[key], 0),
    );
    const stretches = losses.map(({ lane, ...loss }) => ({ lane: systemLaneLabel(info.lanes, lane), ...loss }));
    const earlier = begun.length < losses.length ? ', without those of stretches that began before the window' : '';
    return {
      json: { events, packets, stretches },
      lines: () =>
        blocks(
          'Lost',
          undefined,
          [losses.length > 0 ? `${counted(events, 'event')} and ${counted(packets, 'packet')}${earlier}.` : 'Nothing.'],
          topTable(['Lane', 'From', 'To', 'Events', 'Packets'], stretches, (loss) => [
            loss.lane,
            ...[loss.startNs, loss.endNs].map((ns) => formatInstant(ns, 1000)),
            ...(loss.events + loss.packets > 0 ? [loss.events, loss.packets].map(formatCount) : ['unknown', '']),
          ]),
        ),
    };
  },
};
