// Calls a function-style JavaScript solution.
"use strict";

const fs = require("fs");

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
    const refuse = () => fail(`the package ${id} is not installed`);
    const absent = new Proxy(function () {}, { get: () => absent, apply: refuse, construct: refuse });
    return absent;
  }
}

/** Runs the solution's top level, and returns a maker of the object that holds the function. */
function load(solution, name) {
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
      const testing = `at (\\S+\\.)?${name} |\\b(describe|test|it|expect) is not defined`;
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
  const ownRequire = (id) => modules[id.replace(/^node:/, "")] ?? requireLazily(id);

  const own = { exports: {} };
  try {
    solution(dissent, ownRequire, modules.process, own, own.exports).call(own.exports);
  } catch (error) {
    dissent.forgive(error);
  }
  loading = false;
  return () => dissent.owner(name);
}

class Input {
  // One character for each byte.
  #data = fs.readFileSync(0, "latin1");
  #next = 0;

  line(length = this.#data.indexOf("\n", this.#next) - this.#next) {
    this.#next += length + 1;
    return this.#data.slice(this.#next - length - 1, this.#next - 1);
  }

  value(parameter, depth) {
    const digits = this.line();
    const number = Number(digits);
    if (depth > 0) return Array.from({ length: number }, () => this.value(parameter, depth - 1));
    if (parameter.item === "bigint") return BigInt(digits);
    if (parameter.item === "number") {
      if (Number.isSafeInteger(number)) return number;
      fail(
        `\`${parameter.name}\` has the value ${digits}, which a JavaScript number cannot hold; ` +
          `to be given BigInts, write /** @param {bigint${"[]".repeat(parameter.depth)}} NAME */`,
      );
    }
    const text = decodeURIComponent(escape(this.line(number)));
    return parameter.item === "characters" ? [...text] : text;
  }
}

/** Refuses a value of another type, lest two solutions agree on `undefined`. */
function encode(value, wanted) {
  if (wanted.endsWith("[]")) {
    if (Array.isArray(value) || ArrayBuffer.isView(value)) {
      return `[${Array.from(value, (item) => encode(item, wanted.slice(0, -2))).join(",")}]`;
    }
  } else if (wanted === "string") {
    const isLetter = (item) => typeof item === "string" && item.length === 1;
    if (Array.isArray(value) && [...value].every(isLetter)) return JSON.stringify(value.join(""));
    if (typeof value === "string") return JSON.stringify(value);
  } else if (wanted === "bool") {
    if (typeof value === "boolean") return String(value);
  } else if (wanted === "double") {
    if (Number.isFinite(value)) return /[.e]/.test(value) ? String(value) : `${value}.0`;
  } else if (typeof value === "bigint" || Number.isSafeInteger(value)) {
    return String(value);
  } else if (Number.isInteger(value)) {
    fail(`the function gave ${value}, too large for a number to hold exactly; return a BigInt`);
  }
  const shown = require("util").inspect(value).slice(0, 200);
  return fail(`the function gave ${shown} where input.spec expects ${wanted}`);
}

function send(frame) {
  let sent = fs.writeSync(1, frame);
  while (sent < Buffer.byteLength(frame)) sent += fs.writeSync(1, Buffer.from(frame), sent);
}

module.exports = (solution, { name, parameters, result, inPlace }) => {
  const newOwner = load(solution, name);
  const input = new Input();
  for (let calls = Number(input.line()); calls > 0; calls--) {
    const values = parameters.map((parameter) => input.value(parameter, parameter.depth));
    const value = newOwner()[name](...values);
    send(`\x1edissent:${encode(inPlace ? values[0] : value, result)}\n`);
  }
};
