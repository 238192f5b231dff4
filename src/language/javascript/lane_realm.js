// The globals and prototypes that a program runs with. Making them costs ten small runs, so they
// serve again for as long as runs leave them as they were.
"use strict";

const vm = require("vm");

// An ordinary global object, where Node offers one, is much faster to use.
const newContext = () => vm.createContext(vm.constants?.DONT_CONTEXTIFY);
const GLOBAL = new vm.Script("globalThis");
const STANDARD_NAMES = Object.getOwnPropertyNames(GLOBAL.runInContext(newContext()));
const NODE_NAMES = Object.getOwnPropertyNames(globalThis).filter(
  (name) => name === "console" || !STANDARD_NAMES.includes(name),
);

/** Without these words a program can only assign and delete, which is much quicker to look for. */
const DEFINING = ["defineProperty", "defineProperties", "__defineGetter__", "eval", "Function"];

/** `luck` tells the lane that the run uses chance, and gives how far back its calendar lies. */
const WATCH_CHANCE = new vm.Script(`(luck) => {
  const [RealDate, { now }, { random }, { construct }] = [Date, Date, Math, Reflect];
  const shifted = (Date.now = () => now() - luck());
  Math.random = () => (luck(), random());
  Date = new Proxy(RealDate, {
    apply: () => new RealDate(shifted()).toString(),
    construct: (_, values, kind) => construct(RealDate, values.length ? values : [shifted()], kind),
  });
}`);
const FORGET_LAST_MATCH = new vm.Script('() => /(?:)/.exec("")');

const isSame = (one, other) =>
  one !== undefined &&
  Object.is(one.value, other.value) &&
  one.get === other.get &&
  one.set === other.set &&
  one.writable === other.writable &&
  one.enumerable === other.enumerable &&
  one.configurable === other.configurable;

/** An object as it was before any program saw it. */
class Original {
  constructor(object, words, keys = Reflect.ownKeys(object)) {
    this.object = object;
    this.prototype = Object.getPrototypeOf(object);
    this.mayBeDefined = DEFINING.some((word) => words.has(word));
    this.mayGetSymbols = words.has("Symbol");
    this.keyCount = this.countKeys();
    this.keys = keys;
    this.properties = keys.map((key) => Object.getOwnPropertyDescriptor(object, key));
  }

  countKeys() {
    const { object } = this;
    if (this.mayBeDefined) return Reflect.ownKeys(object).length;
    const symbols = this.mayGetSymbols ? Object.getOwnPropertySymbols(object).length : 0;
    return Object.keys(object).length + symbols;
  }

  hasKept(key, was) {
    const { object } = this;
    if (this.mayBeDefined) return isSame(Object.getOwnPropertyDescriptor(object, key), was);
    return was.get ? Object.hasOwn(object, key) : Object.is(object[key], was.value);
  }

  isIntact() {
    const { object } = this;
    return (
      this.countKeys() === this.keyCount &&
      Object.isExtensible(object) &&
      Object.getPrototypeOf(object) === this.prototype &&
      this.keys.every((key, index) => this.hasKept(key, this.properties[index]))
    );
  }
}

class Realm {
  /** The run that it now serves. */
  run = null;
  context = newContext();
  global = GLOBAL.runInContext(this.context);
  bodies = new Map();

  /** A program reaches a standard object by name, so only those among its `words` are watched. */
  constructor(words) {
    const { global } = this;
    for (const name of NODE_NAMES) {
      const get = () => this.run.globalNamed(name);
      const set = (value) => void this.run.madeGlobals.set(name, value);
      Object.defineProperty(global, name, { get, set, configurable: true });
    }
    WATCH_CHANCE.runInContext(this.context)(() => this.run.drawLuck());
    this.forgetLastMatch = FORGET_LAST_MATCH.runInContext(this.context);
    this.wordCount = words.size;
    this.names = new Set(Object.keys(global));
    // A table that is indexed by words of the input reaches `Object` and its prototype.
    const named = STANDARD_NAMES.filter((name) => words.has(name) || name === "Object")
      .filter((name) => name !== "console" && name !== "globalThis")
      .map((name) => global[name]);
    const prototypes = words.has("prototype") ? named.map((it) => it?.prototype) : [];
    const objects = new Set([global.Object.prototype, ...named, ...prototypes]);
    const used = [...STANDARD_NAMES, ...NODE_NAMES].filter((name) => words.has(name));
    this.originals = [
      new Original(global, words, used),
      ...[...objects].filter((it) => Object(it) === it).map((object) => new Original(object, words)),
    ];
  }

  /** The function that a module's text is wrapped in. It keeps its compiled code between runs. */
  bodyOf(script) {
    if (!this.bodies.has(script)) this.bodies.set(script, script.runInContext(this.context));
    return this.bodies.get(script);
  }

  /** Removes the variables that the last run left undeclared. False if it changed anything else. */
  reset(words) {
    const isIntact = () => this.originals.every((it) => it.isIntact());
    if (words.size > this.wordCount) return false;
    if (!isIntact()) {
      const added = Object.keys(this.global).filter((name) => !this.names.has(name));
      added.forEach((name) => Reflect.deleteProperty(this.global, name));
      if (!isIntact()) return false;
    }
    this.forgetLastMatch();
    return true;
  }
}

module.exports = { Realm };
