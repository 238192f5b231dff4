// Calls a function-style JavaScript solution.
"use strict";

const fs = require("fs");

const [NEWLINE, MINUS, ZERO] = [10, 45, 48];

function fail(message) {
  console.error(`dissent: ${message}`);
  process.exit(1);
}

/** A package that is not installed fails only when it is used, as only tests may need it. */
function requireLazily(id) {
  try {
    return require(id);
  } catch (error) {
    if (error.code !== "MODULE_NOT_FOUND" || /^[./]/.test(id)) throw error;
    const lack = () => fail(`the package ${id} is not installed`);
    const absent = new Proxy(function () {}, { get: () => absent, apply: lack, construct: lack });
    return absent;
  }
}

/** Runs the solution's top level, which adds `owner` and `nodes` to what is returned. */
function load(solution, site, names) {
  let loading = true;
  let cutShort = false;
  const stop = (reason) => {
    cutShort = true;
    throw new Error(reason);
  };
  const dissent = {
    // Only the failures of the user's own tests are forgiven: another may leave a table half built.
    forgive(error) {
      const isFault = [TypeError, RangeError, ReferenceError].some((kind) => error instanceof kind);
      const testing = `at (\\S+\\.)?(${names.join("|")}) |\\b(describe|test|it|expect) is not defined`;
      const inTest = new RegExp(testing).test(error?.stack);
      if (!cutShort && !inTest && (isFault || error?.code === "MODULE_NOT_FOUND")) throw error;
    },
  };

  // Standard input holds the driver's arguments, so the solution's own readers get none of it.
  const butStdin = (read) => (file, ...rest) =>
    file === 0 || file === "/dev/stdin"
      ? stop("a function-style solution gets its input as arguments")
      : fs[read](file, ...rest);
  const silent = { fd: 0, [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };
  for (const method of ["on", "once", "resume", "pause", "setEncoding", "question", "close"]) {
    silent[method] = () => silent;
  }
  const override = (object, values) =>
    new Proxy(object, { get: (_, key) => (key in values ? values[key] : object[key]) });
  const modules = {
    fs: override(fs, { readFileSync: butStdin("readFileSync"), readSync: butStdin("readSync") }),
    readline: { createInterface: () => silent },
    process: override(process, {
      stdin: silent,
      exit: (code) => (loading ? stop("exit") : process.exit(code)),
    }),
  };
  const ownRequire = (id) =>
    id.startsWith("@datastructures-js/") && site.Queue
      ? site
      : (modules[id.replace(/^node:/, "")] ?? requireLazily(id));

  const own = { exports: {} };
  try {
    solution(dissent, ownRequire, modules.process, own, own.exports, site).call(own.exports);
  } catch (error) {
    dissent.forgive(error);
  }
  loading = false;
  return dissent;
}

class Input {
  // Most inputs are tiny, and need not pay for a large buffer.
  #buffer = new Uint8Array(256);
  #next = 0;
  #end = 0;
  /** The nodes of this call's lists and trees, and of its last table. */
  made = [];
  given = [];

  #peek() {
    if (this.#next === this.#end) {
      if (this.#end === 256) this.#buffer = new Uint8Array(1 << 16);
      this.#next = 0;
      this.#end = fs.readSync(0, this.#buffer, 0, this.#buffer.length);
      if (this.#end === 0) fail("the arguments ended early");
    }
    return this.#buffer[this.#next];
  }

  #byte() {
    const byte = this.#peek();
    this.#next++;
    return byte;
  }

  #line() {
    let line = "";
    for (let byte; (byte = this.#byte()) !== NEWLINE; ) line += String.fromCharCode(byte);
    return line;
  }

  #string() {
    const parts = [];
    for (let left = this.integer(); left > 0; ) {
      this.#peek();
      const length = Math.min(left, this.#end - this.#next, 1 << 13);
      const bytes = this.#buffer.subarray(this.#next, (this.#next += length));
      parts.push(String.fromCharCode.apply(null, bytes));
      left -= length;
    }
    this.#byte();
    const text = parts.join("");
    return /[\x80-\xff]/.test(text) ? decodeURIComponent(escape(text)) : text;
  }

  integer(argument) {
    const isNegative = this.#peek() === MINUS;
    if (isNegative) this.#next++;
    let size = 0;
    let byte;
    while ((byte = this.#byte()) !== NEWLINE && size < 9e14) size = size * 10 + (byte - ZERO);
    if (byte === NEWLINE) return isNegative ? -size : size;
    const digits = `${isNegative ? "-" : ""}${size}${byte - ZERO}${this.#line()}`;
    if (Number.isSafeInteger(Number(digits))) return Number(digits);
    return fail(
      `\`${argument.name}\` has the value ${digits}, which a JavaScript number cannot hold; ` +
        `to be given BigInts, write /** @param {${argument.type.replace(/\w+/, "bigint")}} NAME */`,
    );
  }

  #list(readItem) {
    const length = this.integer();
    // Growing takes thrice the room, but gives an array with no holes, which is faster to use.
    const items = length > 1e6 ? new Array(length) : [];
    for (let i = 0; i < length; i++) items[i] = readItem();
    return items;
  }

  #linked(argument, ListNode) {
    const nodes = this.#list(() => new ListNode(this.integer(argument)));
    for (const node of nodes) this.made.push(node);
    const last = argument.cycle ? nodes[this.integer()] : null;
    return nodes.reduceRight((next, node) => ((node.next = next), node), last ?? null);
  }

  #binary(argument, TreeNode) {
    const items = this.#list(() =>
      this.#peek() > ZERO + 9 ? (this.#line(), null) : new TreeNode(this.integer(argument)),
    );
    let below = 1;
    for (const node of items) {
      if (node === null) continue;
      this.made.push(node);
      node.left = items[below++] ?? null;
      node.right = items[below++] ?? null;
    }
    return items[0] ?? null;
  }

  /** Each field is a sign of its kind and its name, as in `#val`, `>next` and `*children`. */
  #table(argument, Node, fields) {
    const nodes = (this.given = this.#list(() => new Node()));
    const link = () => nodes[this.integer()] ?? null;
    const readers = {
      "#": () => this.integer(argument),
      "?": () => this.integer() === 1,
      ">": link,
      "*": () => this.#list(link),
    };
    for (const node of nodes) {
      for (const field of fields) node[field.slice(1)] = readers[field[0]]();
    }
    return nodes[0] ?? null;
  }

  /** `nodes` gives the solution's classes of nodes. */
  reader(argument, nodes, type = argument.type) {
    if (type.endsWith("[]")) {
      const readItem = this.reader(argument, nodes, type.slice(0, -2));
      return () => this.#list(readItem);
    }
    if (type.includes(":")) return () => this.#table(argument, nodes().Node, type.split(":").slice(2));
    switch (type) {
      case "node":
        return () => this.made[this.integer()];
      case "string":
        return argument.characters ? () => [...this.#string()] : () => this.#string();
      case "bool":
        return () => this.integer() === 1;
      case "double":
        return () => Number(this.#line());
      case "linked":
        return () => this.#linked(argument, nodes().ListNode);
      case "binary":
        return () => this.#binary(argument, nodes().TreeNode);
      default:
        return argument.bigint ? () => BigInt(this.#line()) : () => this.integer(argument);
    }
  }
}

const isNode = (value) => typeof value === "object" && "val" in value;

/** A cycle shows when a walk meets its mark, which moves up at every power of two. */
function encodeLinked(head) {
  const items = [];
  for (let node = head, mark; node != null; node = node.next) {
    if (!isNode(node)) refuse(node, "linked");
    if (node === mark) fail("the function gave a list that has a cycle");
    const count = items.push(encode(node.val, "int"));
    if ((count & (count - 1)) === 0) mark = node;
  }
  return `[${items.join(",")}]`;
}

function countNodes(node, mark, depth) {
  if (node == null) return 0;
  if (!isNode(node)) refuse(node, "binary");
  if (node === mark) fail("the function gave a tree that has a cycle");
  const newMark = (depth & (depth - 1)) === 0 ? node : mark;
  return 1 + countNodes(node.left, newMark, depth + 1) + countNodes(node.right, newMark, depth + 1);
}

function encodeBinary(root) {
  const [levelOrder, items] = [[root], []];
  for (let unwritten = countNodes(root, null, 1); unwritten > 0; ) {
    const node = levelOrder[items.length];
    items.push(node == null ? "null" : encode(node.val, "int"));
    if (node == null) continue;
    levelOrder.push(node.left, node.right);
    unwritten--;
  }
  return `[${items.join(",")}]`;
}

function encodeTable(root, described, given) {
  const [word, origin, ...fields] = described.split(":");
  const places = new Map(origin === "copy" ? given.map((node, place) => [node, place]) : []);
  const placeOf = (node) => {
    if (node == null) return -1;
    if (!isNode(node)) refuse(node, word);
    if (!places.has(node)) places.set(node, places.size);
    return places.get(node);
  };
  const items = [`@${word}`, places.size, placeOf(root)];
  for (const node of places.keys()) {
    for (const field of fields) {
      const value = node[field.slice(1)];
      if (field[0] === "*") items.push([value?.length ?? 0, ...(value ?? []).map(placeOf)].join(" "));
      else if (field[0] === ">") items.push(placeOf(value));
      else items.push(field[0] === "?" ? Number(Boolean(value)) : encode(value, "int"));
    }
  }
  return items.join(" ");
}

/** A value of another type is refused, lest two solutions agree on `undefined`. */
function refuse(value, wanted) {
  const shown = require("util").inspect(value).slice(0, 200);
  return fail(`the function gave ${shown} where input.spec expects ${wanted}`);
}

function encode(value, wanted, joinsCharacters) {
  if (wanted.endsWith("[]")) {
    if (Array.isArray(value) || ArrayBuffer.isView(value)) {
      const encodeItem = (item) => encode(item, wanted.slice(0, -2), joinsCharacters);
      return `[${Array.from(value, encodeItem).join(",")}]`;
    }
  } else if (wanted === "string") {
    const isLetter = (item) => typeof item === "string" && item.length === 1;
    const isRow = joinsCharacters && Array.isArray(value) && [...value].every(isLetter);
    if (isRow) return JSON.stringify(value.join(""));
    if (typeof value === "string") return JSON.stringify(value);
  } else if (wanted === "linked" || wanted === "binary") {
    if (value !== undefined) return wanted === "linked" ? encodeLinked(value) : encodeBinary(value);
  } else if (wanted === "node") {
    if (value === null || isNode(value)) return value === null ? "null" : encode(value.val, "int");
  } else if (wanted === "bool") {
    if (typeof value === "boolean") return String(value);
  } else if (wanted === "double") {
    if (Number.isFinite(value)) return /[.e]/.test(value) ? String(value) : `${value}.0`;
  } else if (typeof value === "bigint" || Number.isSafeInteger(value)) {
    return String(value);
  } else if (Number.isInteger(value)) {
    fail(`the function gave ${value}, too large for a number to hold exactly; return a BigInt`);
  }
  return refuse(value, wanted);
}

function send(frame) {
  let sent = fs.writeSync(1, frame);
  while (sent < Buffer.byteLength(frame)) sent += fs.writeSync(1, Buffer.from(frame), sent);
}

module.exports = (solution, site, { entry, operations }) => {
  const names = [entry, ...operations].map((step) => step.name);
  const { owner, nodes } = load(solution, site, names);
  const input = new Input();
  const valuesOf = (step) => {
    const readers = step.arguments.map((argument) => input.reader(argument, nodes));
    return () => readers.map((read) => read());
  };
  const callerOf = (step) => {
    const readValues = valuesOf(step);
    return (object) => {
      const values = readValues();
      const value = object[step.name](...values);
      const printed = step.changed === null ? value : values[step.changed];
      if (step.printed === "") return "null";
      if (step.printed.includes(":")) return encodeTable(printed, step.printed, input.given);
      if (!step.printed.startsWith("@")) return encode(printed, step.printed, step.characters);
      // What follows the prefix may be anything.
      const count = encode(value, "int");
      const kept = count < 0 ? printed : printed.slice(0, Number(count));
      return `@prefix ${count} ${encode(kept, step.printed.slice(1), step.characters)}`;
    };
  };
  const [readEntry, callEntry] = [valuesOf(entry), callerOf(entry)];
  const callers = operations.map(callerOf);
  const callClass = (Class) => {
    const [object, results] = [new Class(...readEntry()), ["null"]];
    for (let left = input.integer(); left > 0; left--) {
      results.push(callers[input.integer()](object));
    }
    return `[${results.join(",")}]`;
  };
  const call = operations.length > 0 ? callClass : callEntry;
  for (let calls = input.integer(); calls > 0; calls--) {
    input.made = [];
    send(`\x1edissent:${call(owner(entry.name))}\n`);
  }
};
