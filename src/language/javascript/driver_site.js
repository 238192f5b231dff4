// What LeetCode gives to every JavaScript solution: its nodes, its queues, and a little of lodash.
"use strict";

function ListNode(val = 0, next = null) {
  this.val = val;
  this.next = next;
}

function TreeNode(val = 0, left = null, right = null) {
  this.val = val;
  this.left = left;
  this.right = right;
}

/** A binary heap. `compare(a, b)` is positive if `b` is to leave first. */
class PriorityQueue {
  #items = [];
  #compare;

  constructor(compare, values = []) {
    this.#compare = compare?.compare ?? compare;
    for (const value of values) this.#add(value);
  }

  static fromArray(values, compare) {
    return new this(compare, values);
  }

  #add(value) {
    const items = this.#items;
    let at = items.length;
    for (; at > 0 && this.#compare(items[(at - 1) >> 1], value) > 0; at = (at - 1) >> 1) {
      items[at] = items[(at - 1) >> 1];
    }
    items[at] = value;
    return this;
  }

  enqueue(value) {
    return this.#add(value);
  }

  dequeue() {
    const items = this.#items;
    if (items.length <= 1) return items.pop() ?? null;
    const [first, last] = [items[0], items.pop()];
    let at = 0;
    for (let child = 1; child < items.length; child = 2 * at + 1) {
      if (child + 1 < items.length && this.#compare(items[child], items[child + 1]) > 0) child++;
      if (!(this.#compare(last, items[child]) > 0)) break;
      items[at] = items[child];
      at = child;
    }
    items[at] = last;
    return first;
  }

  push(...values) {
    return this.enqueue(...values);
  }

  pop() {
    return this.dequeue();
  }

  front() {
    return this.#items[0] ?? null;
  }

  back() {
    return this.toArray().pop() ?? null;
  }

  contains(test) {
    return this.#items.some((item) => test(item));
  }

  remove(test) {
    const [removed, all] = [[], this.toArray()];
    this.clear();
    for (const item of all) test(item) ? removed.push(item) : this.#add(item);
    return removed;
  }

  size() {
    return this.#items.length;
  }

  isEmpty() {
    return this.#items.length === 0;
  }

  clear() {
    this.#items = [];
  }

  toArray() {
    return [...this.#items].sort(this.#compare);
  }

  *[Symbol.iterator]() {
    while (!this.isEmpty()) yield this.dequeue();
  }
}

/** The queue that hands out the least key if `sign` is 1, and the greatest if it is -1. */
const keyedQueue = (sign, wrapsItems) =>
  class extends PriorityQueue {
    #wrap;

    constructor(options, values = []) {
      const keyOf = options?.priority ?? (typeof options === "function" ? options : (item) => item);
      const wraps = wrapsItems && !options?.compare;
      const key = wraps ? (item) => item.priority : keyOf;
      super(options?.compare ?? ((a, b) => sign * ((key(a) > key(b)) - (key(a) < key(b)))));
      this.#wrap = (element, priority) =>
        wraps ? { element, priority: priority ?? keyOf(element) } : element;
      for (const value of values) this.enqueue(value);
    }

    enqueue(value, priority) {
      return super.enqueue(this.#wrap(value, priority));
    }
  };

class Deque {
  #items = new Map();
  #first = 0;

  constructor(values = []) {
    for (const value of values) this.pushBack(value);
  }

  static fromArray(values) {
    return new this(values);
  }

  #take(place) {
    const value = this.#items.get(place);
    return this.#items.delete(place) ? value : null;
  }

  pushBack(value) {
    this.#items.set(this.#first + this.size(), value);
    return this;
  }

  pushFront(value) {
    this.#items.set(--this.#first, value);
    return this;
  }

  popBack() {
    return this.#take(this.#first + this.size() - 1);
  }

  popFront() {
    return this.#take(this.#first++);
  }

  front() {
    return this.#items.get(this.#first) ?? null;
  }

  back() {
    return this.#items.get(this.#first + this.size() - 1) ?? null;
  }

  size() {
    return this.#items.size;
  }

  isEmpty() {
    return this.size() === 0;
  }

  clear() {
    this.#items.clear();
  }

  toArray() {
    return Array.from({ length: this.size() }, (_, i) => this.#items.get(this.#first + i));
  }
}

class Queue extends Deque {}
Queue.prototype.enqueue = Queue.prototype.push = Deque.prototype.pushBack;
Queue.prototype.dequeue = Queue.prototype.pop = Deque.prototype.popFront;

/** The first place in a sorted array at which `isBefore` no longer holds. */
function bisect(array, isBefore) {
  let [low, high] = [0, array.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(array[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

const extreme = (isBetter) => (array) =>
  array.length > 0 ? array.reduce((best, item) => (isBetter(item, best) ? item : best)) : undefined;

const lodash = {
  max: extreme((item, best) => item > best),
  min: extreme((item, best) => item < best),
  sortedIndex: (array, value) => bisect(array, (item) => item < value),
  sortedLastIndex: (array, value) => bisect(array, (item) => item <= value),
  sum: (array) => array.reduce((sum, item) => sum + item, 0),
  uniq: (array) => [...new Set(array)],
};

const lack = (name) => {
  const known = Object.keys(lodash).join(", ");
  throw new Error(`of lodash, dissent has only ${known}; not ${String(name)}`);
};

module.exports = (wrapsItems) => ({
  ListNode,
  TreeNode,
  PriorityQueue,
  MinPriorityQueue: keyedQueue(1, wrapsItems),
  MaxPriorityQueue: keyedQueue(-1, wrapsItems),
  Queue,
  Deque,
  _: new Proxy(lodash, { get: (known, name) => known[name] ?? lack(name) }),
});
