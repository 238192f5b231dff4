// Runs one unmodified program on many inputs: node lane.js ENTRY_FILE OUTPUT_CAP
//
// Each input finds globals and prototypes as new. Node's own modules cannot be renewed, so a
// program sees only facades of them, made for that input. Reaching past one is UNSUPPORTED.
"use strict";

const assert = require("assert");
const fs = require("fs");
const { createRequire } = require("module");
const path = require("path");
const readline = require("readline");
const { Readable, Writable } = require("stream");
const util = require("util");
const v8 = require("v8");
const vm = require("vm");

const protocol = require("./lane_protocol.js");
const { Realm } = require("./lane_realm.js");

const { CLEAN, FAILED, UNSUPPORTED, UNSURE, IS_TOOL, receiveCalls, reply, statusOfExit } = protocol;
const ENTRY = fs.realpathSync(process.argv[2]);
const OUTPUT_CAP = Number(process.argv[3]);
/** Node reads standard input in pieces of this size. */
const CHUNK = 1 << 16;
/** The ways from a facade or a Buffer to this realm's prototypes, or to seeing that they differ. */
const CROSSES_REALMS =
  /\.\s*constructor\b|["'`]constructor|__proto__|etPrototypeOf|instanceof\s+(Uint8Array|Buffer)|\bimport\s*\(/;
/** Milliseconds that a fresh process would have been running for. */
const START_UP = performance.now();
const EVENTS = ["on", "once", "off", "addListener", "removeListener", "removeAllListeners"];

const scripts = new Map();
/** Of all files that have been loaded. */
const words = new Set();
const nextTurn = () => new Promise(setImmediate);
const externalKib = () => v8.getHeapStatistics().external_memory / 1024;

/** `null` for a file that cannot be run here. */
function compile(file) {
  const source = fs.readFileSync(file, "utf8").replace(/^\uFEFF?#!/, "//");
  if (!/\.c?js$/.test(file) || CROSSES_REALMS.test(source)) return null;
  for (const word of source.match(/[A-Za-z_$][\w$]*/g) ?? []) words.add(word);
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
  return new vm.Script(wrapped, { filename: file });
}

/** One input's standard streams and outcome. */
class Run {
  started = performance.now();
  externalBefore = externalKib();
  output = [];
  outputBytes = 0;
  status = null;
  endings = 0;
  modules = new Map();
  timers = [];
  clock = 0;
  /** Made when the program first asks for `process.stdin`. */
  stream = null;
  wasRead = false;
  madeGlobals = new Map();
  luck = 0;

  constructor(call, realm) {
    realm.run = this;
    this.realm = realm;
    this.global = realm.global;
    this.unread = call.stdin;
    this.files = call.files;
    this.process = this.makeProcess(call.values);
  }

  /** Milliseconds, of up to 200 days. Many runs share one, and `Date.now()` must seed each anew. */
  drawLuck() {
    return (this.luck ||= Math.ceil(Math.random() * 2 ** 34));
  }

  /** Returns what to throw. Whatever the program does while it unwinds is ignored. */
  end(status) {
    this.status = status === UNSUPPORTED ? status : (this.status ?? status);
    // It catches every attempt to stop it.
    if (++this.endings > 1000) {
      this.status = UNSUPPORTED;
      this.reply();
      process.exit(0);
    }
    return "the program has ended";
  }

  refuse() {
    throw this.end(UNSUPPORTED);
  }

  exit(code = this.process.exitCode) {
    throw this.end(statusOfExit(code ?? 0));
  }

  write(fd, data) {
    if (typeof data !== "string" && !util.types.isUint8Array(data)) throw this.end(UNSURE);
    if (fd !== 1 && fd !== 2) this.refuse();
    const bytes = Buffer.from(data);
    if (fd === 1) this.outputBytes += bytes.length;
    if (this.status !== null || this.outputBytes > OUTPUT_CAP) throw this.end(UNSURE);
    if (fd === 1) this.output.push(bytes);
    return bytes.length;
  }

  take(length) {
    const taken = Buffer.from(this.unread.subarray(0, length));
    this.unread = this.unread.subarray(taken.length);
    this.wasRead = true;
    return taken;
  }

  /** Shows `members`, and the methods of `real` that are named in `passed`. */
  facade(members, real = {}, passed = []) {
    const facade = new Proxy(members, {
      get: (_, key) => (Object.hasOwn(members, key) ? members[key] : this.refuse()),
      has: (_, key) => Object.hasOwn(members, key) || this.refuse(),
      ownKeys: () => this.refuse(),
    });
    for (const name of passed) {
      members[name] = (...values) => {
        // A listener's `this` must be the facade too.
        if (EVENTS.includes(name) && typeof values[1] === "function") {
          if (name === "off" || name.startsWith("remove")) this.refuse();
          values[1] = values[1].bind(facade);
        }
        const result = real[name](...values);
        return result === real ? facade : result;
      };
    }
    return facade;
  }

  /** Each is made when it is first used. */
  parts = {
    assert: () => {
      const names = Object.keys(assert).filter((name) => /^ok$|qual$/.test(name));
      return this.facade((...values) => assert.ok(...values), assert, names);
    },
    fs: () => this.makeFs(),
    os: () => this.facade({ EOL: "\n" }),
    path: () => this.facade({}, path, ["basename", "join"]),
    process: () => this.process,
    readline: () => this.facade({ createInterface: (...values) => this.makeInterface(...values) }),
    util: () => this.facade({}, util, ["format", "inspect"]),
  };

  globals = {
    Buffer: () =>
      this.facade({}, Buffer, ["alloc", "allocUnsafe", "byteLength", "concat", "from", "isBuffer"]),
    clearTimeout: () => (timer) => (this.timers = this.timers.filter((t) => t.handle !== timer)),
    console: () => this.makeConsole(),
    global: () => this.global,
    performance: () => this.facade({ now: () => (this.drawLuck(), START_UP + this.elapsed()) }),
    process: () => this.process,
    queueMicrotask: () => (task) => queueMicrotask(task),
    setImmediate: () => (task, ...values) => this.schedule(0, task, values),
    setTimeout: () => (task, delay, ...values) => this.schedule(Math.max(1, delay | 0), task, values),
  };

  makeProcess(values) {
    const run = this;
    const writer = (fd) => {
      const write = (data, ...rest) => (rest.length ? this.refuse() : this.write(fd, data) >= 0);
      return this.facade({ fd, isTTY: undefined, write });
    };
    let stdin;
    const members = {
      argv: this.global.Array.of(process.argv[0], ENTRY, ...values),
      platform: process.platform,
      exitCode: undefined,
      exit: (code) => this.exit(code),
      stdout: writer(1),
      stderr: writer(2),
      get env() {
        return Object.defineProperty(members, "env", { value: { ...process.env } }).env;
      },
      get stdin() {
        run.stream ??= new Readable({ read() {} });
        const methods = [...EVENTS, "setEncoding", "resume", "pause", "read", Symbol.asyncIterator];
        return (stdin ??= run.facade({ fd: 0, isTTY: undefined }, run.stream, methods));
      },
    };
    return this.facade(members, process, ["nextTick", "cwd"]);
  }

  makeConsole() {
    const printer = (stream) => (...values) => {
      this.process[stream].write(`${util.format(...values)}\n`);
    };
    const [log, error] = [printer("stdout"), printer("stderr")];
    return this.facade({ log, info: log, debug: log, error, warn: error, assert() {} });
  }

  makeFs() {
    const readInput = (file) => {
      // Opening /dev/stdin starts a file again but not a pipe, so it must be the only read.
      if (file !== 0 && (file !== "/dev/stdin" || this.wasRead)) this.refuse();
      const bytes = this.take(Infinity);
      if (file !== 0) this.take = () => this.refuse();
      return bytes;
    };
    const readFileSync = (file, options) => {
      const given = this.files?.get(file);
      const bytes = given ? Buffer.from(given) : readInput(file);
      const encoding = typeof options === "string" ? options : options?.encoding;
      return encoding ? bytes.toString(encoding) : bytes;
    };
    const readSync = (fd, buffer, offset = 0, length = buffer.length - offset, position = null) => {
      const isPlain = fd === 0 && position === null && util.types.isUint8Array(buffer);
      if (!isPlain || !(offset >= 0 && length >= 0 && offset + length <= buffer.length)) this.refuse();
      return this.take(length).copy(buffer, offset);
    };
    const writeSync = (fd, data, ...rest) => (rest.length ? this.refuse() : this.write(fd, data));
    const writeFileSync = (file, ...rest) => {
      // A tool's message is of use only after a rejection, which a fresh process repeats.
      const isMessage = IS_TOOL && typeof file === "string" && !path.isAbsolute(file);
      if (!isMessage) writeSync(file, ...rest);
    };
    return this.facade({ readFileSync, readSync, writeSync, writeFileSync });
  }

  makeInterface(first, second) {
    const { stdin, stdout } = this.process;
    const { input, output, terminal, crlfDelay } =
      first === stdin ? { input: first, output: second } : first;
    if (input !== stdin || (output && output !== stdout) || terminal) this.refuse();
    const write = (data, _, done) => {
      stdout.write(data);
      done();
    };
    const real = readline.createInterface({
      input: this.stream,
      output: output && new Writable({ write }),
      crlfDelay,
    });
    const methods = [...EVENTS, "close", "pause", "resume", "question", Symbol.asyncIterator];
    return this.facade({}, real, methods);
  }

  /** Timers keep their order without waiting. A delay of 0 marks an immediate. */
  schedule(delay, task, values) {
    const races = this.timers.some((timer) => timer.delay !== delay);
    if (races || typeof task !== "function" || (this.clock += delay) > 100) this.refuse();
    const handle = this.facade({});
    this.timers.push({ delay, handle, fire: () => task(...values) });
    return handle;
  }

  globalNamed(name) {
    if (!this.madeGlobals.has(name)) {
      this.madeGlobals.set(name, Object.hasOwn(this.globals, name) ? this.globals[name]() : this.refuse());
    }
    return this.madeGlobals.get(name);
  }

  require(id, from) {
    const name = id.replace(/^node:/, "");
    if (Object.hasOwn(this.parts, name)) {
      if (!this.modules.has(name)) this.modules.set(name, this.parts[name]());
      return this.modules.get(name);
    }
    const key = `${from}\0${id}`;
    if (!scripts.has(key)) {
      try {
        const file = createRequire(from).resolve(id);
        scripts.set(key, { file, script: compile(file) });
      } catch {
        this.refuse();
      }
    }
    const { file, script } = scripts.get(key);
    if (!script) this.refuse();
    if (!this.modules.has(file)) this.load(file, script);
    return this.modules.get(file).exports;
  }

  load(file, script) {
    const module = this.facade({ exports: new this.global.Object(), filename: file });
    this.modules.set(file, module);
    const require = this.facade(
      Object.assign((id) => this.require(id, file), { main: this.modules.get(ENTRY) }),
    );
    try {
      const body = this.realm.bodyOf(script);
      Reflect.apply(body, module.exports, [module.exports, require, module, file, path.dirname(file)]);
    } catch (error) {
      this.modules.delete(file);
      throw error;
    }
  }

  /** What Node's event loop would do next, if anything. */
  nextEvent() {
    const { stream } = this;
    const awaitsInput = stream && !this.streamEnded && stream._readableState.reading;
    // Whether a timer or the input comes first is a race in a real process.
    if (awaitsInput && this.timers.length > 0) return () => this.refuse();
    if (!awaitsInput) return this.timers.shift()?.fire;
    return () => {
      const chunk = this.take(CHUNK);
      this.streamEnded = chunk.length === 0;
      stream.push(this.streamEnded ? null : chunk);
    };
  }

  async execute() {
    let event = () => this.require(ENTRY, ENTRY);
    for (; event && this.status === null; event = this.nextEvent()) {
      // As a turn of the real loop, it is followed by ticks, promises and unhandled rejections.
      setImmediate(event);
      await nextTurn();
    }
    this.end(statusOfExit(this.process.exitCode ?? 0));
  }

  elapsed() {
    return performance.now() - this.started;
  }

  reply() {
    // Typed arrays lie outside the heap, so no flag bounds them.
    const kib = Math.max(0, externalKib() - this.externalBefore);
    reply(this.status, this.luck > 0, this.elapsed() * 1000, kib, this.output);
  }
}

async function serve() {
  let run;
  let realm = new Realm(words);
  process.on("uncaughtException", () => run.end(FAILED));
  for (;;) {
    for (const call of receiveCalls()) {
      run = new Run(call, realm);
      await run.execute();
      run.reply();
      if (!realm.reset(words)) realm = new Realm(words);
      if (run.status !== CLEAN) break;
    }
  }
}

serve().catch(() => process.exit(1));
