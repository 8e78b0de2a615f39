/** A corner of localStorage. One key per value, so that two tabs never overwrite each other. */
export class Shelf<T> {
  constructor(private readonly prefix: string) {}

  get(name: string): T | undefined {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + name) ?? "") as T;
    } catch {
      return undefined;
    }
  }

  all(): T[] {
    try {
      return Object.keys(localStorage)
        .filter((key) => key.startsWith(this.prefix))
        .flatMap((key) => this.get(key.slice(this.prefix.length)) ?? []);
    } catch {
      return [];
    }
  }

  /** False if the browser's storage is full or switched off. */
  put(name: string, value: T): boolean {
    try {
      localStorage.setItem(this.prefix + name, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  remove(name: string): void {
    try {
      localStorage.removeItem(this.prefix + name);
    } catch {
      // Storage is switched off, so it holds nothing.
    }
  }
}
