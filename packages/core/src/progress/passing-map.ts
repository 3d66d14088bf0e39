const DELETES_PER_MAP = 256;

/**
 * A map whose entries come and go quickly. V8 rebuilds a `Map`'s table as entries are deleted, and
 * once a table is in the old generation so are its successors. Each discarded one then keeps its values
 * alive until a full collection. So this moves to a new `Map` before the last has grown old.
 */
export class PassingMap<K, V> {
  private map = new Map<K, V>();
  private deletes = 0;

  get size(): number {
    return this.map.size;
  }

  has(key: K): boolean {
    return this.map.has(key);
  }

  get(key: K): V | undefined {
    return this.map.get(key);
  }

  set(key: K, value: V): void {
    this.map.set(key, value);
  }

  delete(key: K): boolean {
    if (!this.map.delete(key)) return false;
    // Waiting for as many deletes as there are entries keeps the cost of each constant.
    if (++this.deletes >= Math.max(DELETES_PER_MAP, this.map.size)) {
      this.deletes = 0;
      this.map = new Map(this.map);
    }
    return true;
  }

  /** Empties the map into an array. */
  drain(): V[] {
    const values = [...this.map.values()];
    this.map = new Map();
    return values;
  }
}
