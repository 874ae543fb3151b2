import { appendFileSync, closeSync, fstatSync, openSync, readSync } from "node:fs";
import { resolve } from "node:path";

/** A file of JSON lines. Each append reaches the operating system at once, so a killed process loses nothing. */
export class LineFile {
  readonly followsARun: boolean;
  readonly #path: string | URL;

  constructor(path: string | URL) {
    this.#path = typeof path === "string" ? resolve(path) : path;
    const [file, last] = [openSync(this.#path, "a+"), Buffer.from("\n")];
    try {
      const { size } = fstatSync(file);
      this.followsARun = size > 0;
      if (this.followsARun) readSync(file, last, 0, 1, size - 1);
    } finally {
      closeSync(file);
    }
    // A full disk or a power cut may have left half a line, which must not spoil the next.
    if (last.toString() !== "\n") this.append([""]);
  }

  append(lines: readonly string[]): void {
    if (lines.length > 0) appendFileSync(this.#path, lines.map((line) => `${line}\n`).join(""));
  }
}
