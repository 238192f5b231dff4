// The lane's messages, which src/lane/protocol.rs and src/lane/tool.rs describe.
"use strict";

const fs = require("fs");

const [CLEAN, FAILED, UNSUPPORTED, UNSURE] = [0, 1, 2, 3];
const [USED_CHANCE, RAN_AS_TOOL] = [1 << 8, 1 << 9];
const IS_TOOL = "DISSENT_TOOL" in process.env;
const SUCCESS = Number(process.env.DISSENT_TOOL ?? 0);

function statusOfExit(code) {
  if (!Number.isInteger(code)) return UNSURE;
  return (code & 0xff) === SUCCESS ? CLEAN : FAILED | ((code & 0xff) << 16);
}

/** Takes numbers and texts from the start of a message. */
class Reader {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  number() {
    return this.bytes.readUInt32LE((this.at += 4) - 4);
  }

  text() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  word() {
    return this.text().toString().slice(0, -1);
  }

  list(readItem) {
    return Array.from({ length: this.number() }, readItem);
  }
}

function readCall(input) {
  if (!IS_TOOL) return { values: [], files: null, stdin: input };
  const call = new Reader(input);
  const values = call.list(() => call.word());
  return { values, files: new Map(call.list(() => [call.word(), call.text()])), stdin: call.text() };
}

function receive(length) {
  const bytes = Buffer.allocUnsafe(length);
  for (let filled = 0; filled < length; ) {
    const count = fs.readSync(3, bytes, filled, length - filled);
    if (count === 0) process.exit(0);
    filled += count;
  }
  return bytes;
}

/** A write costs as much as a small run, so the records of a millisecond or two go together. */
let unsent = [];
let sentAt = 0;

function flush() {
  const records = Buffer.concat(unsent);
  for (let sent = 0; sent < records.length; ) sent += fs.writeSync(4, records, sent);
  [unsent, sentAt] = [[], performance.now()];
}

/** Waits for a request. */
function* receiveCalls() {
  flush();
  const header = new Reader(receive(8));
  const count = header.number();
  const request = new Reader(receive(header.number()));
  for (let index = 0; index < count; index++) yield readCall(request.text());
}

function reply(status, usedChance, micros, kib, output) {
  const [header, pieces] = [Buffer.allocUnsafe(16), status === CLEAN ? output : []];
  const length = pieces.reduce((total, piece) => total + piece.length, 0);
  const flags = (usedChance ? USED_CHANCE : 0) | (IS_TOOL ? RAN_AS_TOOL : 0);
  [status | flags, micros, kib, length].forEach((number, i) => header.writeUInt32LE(number, 4 * i));
  unsent.push(header, pieces.length === 1 ? pieces[0] : Buffer.concat(pieces));
  if (status !== CLEAN || performance.now() - sentAt > 2) flush();
}

module.exports = { CLEAN, FAILED, UNSUPPORTED, UNSURE, IS_TOOL, receiveCalls, reply, statusOfExit };
