import { crc32 } from 'node:zlib';

/** Finds positions by a hash of the id, and keeps no id. A `Map` of a million ids takes over 100 MB more. */
export class IdIndex {
  /** A hash table with open addressing. A slot holds a position plus one, so that zero means empty. */
  private slots = new Uint32Array(1024);
  private hashes = new Uint32Array(512);
  private size = 0;

  /** Gives the id the next position, from 0. */
  add(id: string): void {
    if (this.size === this.hashes.length) this.grow();
    this.hashes[this.size] = crc32(id);
    this.place(this.size++);
  }

  /** The id's position is among these, if it has one. Nearly always there is no other. */
  candidates(id: string): number[] {
    const hash = crc32(id);
    const found: number[] = [];
    for (let slot = hash % this.slots.length; this.slots[slot]; slot = (slot + 1) % this.slots.length) {
      const position = this.slots[slot]! - 1;
      if (this.hashes[position] === hash) found.push(position);
    }
    return found;
  }

  private place(position: number): void {
    let slot = this.hashes[position]! % this.slots.length;
    while (this.slots[slot]) slot = (slot + 1) % this.slots.length;
    this.slots[slot] = position + 1;
  }

  private grow(): void {
    const { hashes } = this;
    this.hashes = new Uint32Array(hashes.length * 2);
    this.hashes.set(hashes);
    this.slots = new Uint32Array(this.slots.length * 2);
    hashes.forEach((_, position) => this.place(position));
  }
}
