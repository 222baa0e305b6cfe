import { ANY_SOURCE, ANY_TAG } from './constants';
import { Heap } from './heap';
import type { Message, Receive } from './request';

interface Linked<Item> {
  next?: Item;
  /** Of the first in a line. */
  last?: Item;
  /** It was matched or cancelled, and is dropped when it reaches the front. */
  isGone: boolean;
}

/** A queue for each key, linked through its items. */
class Lines<Item extends Linked<Item>> {
  private readonly heads = new Map<number, Item>();

  add(key: number, item: Item): void {
    const head = this.heads.get(key);
    if (head?.last) head.last.next = item;
    else this.heads.set(key, item);
    (head ?? item).last = item;
  }

  first(key: number): Item | undefined {
    const head = this.heads.get(key);
    if (!head?.isGone) return head;
    let item = head.next;
    while (item?.isGone) item = item.next;
    if (item) {
      item.last = head.last;
      this.heads.set(key, item);
    } else this.heads.delete(key);
    return item;
  }

  /** Takes out the item, which is in the line of `key`. */
  remove(key: number, item: Item): void {
    item.isGone = true;
    this.first(key);
  }

  *all(): Generator<Item> {
    for (const head of this.heads.values()) {
      for (let item: Item | undefined = head; item; item = item.next) if (!item.isGone) yield item;
    }
  }
}

const WILD_SOURCE = 1;
const WILD_TAG = 2;

const wildnessOf = (source: number, tag: number): number =>
  (source === ANY_SOURCE ? WILD_SOURCE : 0) | (tag === ANY_TAG ? WILD_TAG : 0);

/** The messages and the receives that wait for each other at one member of a communicator. No match scans either. */
export class Mailbox {
  /** More than one rank has sent to it, so a wildcard may have had a choice. */
  hasRivals = false;
  private firstSource = ANY_SOURCE;
  private readonly receives = new Lines<Receive>();
  /** A bit for each wildness that a receive was posted with. */
  private postedKinds = 0;
  private readonly messages = new Lines<Message>();
  private messageCount = 0;
  /** By wildness and then key, the messages by their send time. Each is made when it is first needed. */
  private indexes?: Map<number, Map<number, Heap<Message>>>;

  constructor(private readonly size: number) {}

  /** Takes out the oldest receive that the message matches, or else keeps the message. */
  deliver(message: Message): Receive | undefined {
    if (this.firstSource === ANY_SOURCE) this.firstSource = message.source;
    else if (this.firstSource !== message.source) this.hasRivals = true;
    let oldest: Receive | undefined;
    for (let wildness = 0; this.postedKinds >> wildness; wildness++) {
      if (!((this.postedKinds >> wildness) & 1)) continue;
      const receive = this.receives.first(this.keyOf(message, wildness));
      if (receive && !(oldest && oldest.id < receive.id)) oldest = receive;
    }
    if (oldest) this.withdraw(oldest);
    else {
      this.messages.add(this.keyOf(message), message);
      this.messageCount++;
      for (const [wildness, index] of this.indexes ?? []) this.index(index, wildness, message);
    }
    return oldest;
  }

  post(receive: Receive): void {
    this.postedKinds |= 1 << wildnessOf(receive.source, receive.tag);
    this.receives.add(this.keyOf(receive), receive);
  }

  withdraw(receive: Receive): void {
    this.receives.remove(this.keyOf(receive), receive);
  }

  /** Of the messages that match, the one that was sent first in logical time: that is fair, and never overtakes. */
  peek(source: number, tag: number): Message | undefined {
    if (this.messageCount === 0) return undefined;
    const key = this.keyOf({ source, tag });
    const wildness = wildnessOf(source, tag);
    if (wildness === 0) return this.messages.first(key);
    const heap = this.indexFor(wildness).get(key);
    while (heap?.peek()?.isGone) heap.pop();
    return heap?.peek();
  }

  take(message: Message): void {
    this.messages.remove(this.keyOf(message), message);
    if (--this.messageCount === 0) this.indexes = undefined;
  }

  private keyOf({ source, tag }: { source: number; tag: number }, wildness = 0): number {
    return (wildness & WILD_TAG ? 0 : tag + 1) * (this.size + 1) + (wildness & WILD_SOURCE ? 0 : source + 1);
  }

  private indexFor(wildness: number): Map<number, Heap<Message>> {
    this.indexes ??= new Map();
    let index = this.indexes.get(wildness);
    if (!index) {
      index = new Map();
      this.indexes.set(wildness, index);
      for (const message of [...this.messages.all()].sort((a, b) => a.id - b.id)) this.index(index, wildness, message);
    }
    return index;
  }

  private index(index: Map<number, Heap<Message>>, wildness: number, message: Message): void {
    const key = this.keyOf(message, wildness);
    const heap = index.get(key) ?? new Heap();
    index.set(key, heap);
    heap.push(message, message.sendNs);
  }
}
