/** An item's place in a `Queue`. */
export class Seat<T> {
  ahead: Seat<T> | undefined = undefined;
  behind: Seat<T> | undefined = undefined;
  taken = true;

  constructor(readonly item: T) {}
}

/** A first-in, first-out queue that any item can leave in constant time. */
export class Queue<T> {
  first: Seat<T> | undefined = undefined;
  last: Seat<T> | undefined = undefined;

  push(item: T): Seat<T> {
    const seat = new Seat(item);
    seat.ahead = this.last;
    if (this.last === undefined) this.first = seat;
    else this.last.behind = seat;
    return (this.last = seat);
  }

  /** Does nothing if the item has left already. */
  remove(seat: Seat<T>): void {
    if (!seat.taken) return;
    const { ahead, behind } = seat;
    if (ahead === undefined) this.first = behind;
    else ahead.behind = behind;
    if (behind === undefined) this.last = ahead;
    else behind.ahead = ahead;
    seat.ahead = seat.behind = undefined;
    seat.taken = false;
  }

  /** For reports. The queue must not change meanwhile. */
  *[Symbol.iterator](): Iterator<T> {
    for (let seat = this.first; seat !== undefined; seat = seat.behind) yield seat.item;
  }

  shift(): T | undefined {
    const { first } = this;
    if (first !== undefined) this.remove(first);
    return first?.item;
  }
}
