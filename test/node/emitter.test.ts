import { expect, test } from 'vitest';
import { Emitter } from '../../src/base/emitter.ts';
import { expectError } from '../support/graph.js';

test('listeners hear their own event, in order, until they are taken off', () => {
  const [emitter, heard] = [new Emitter(), []];
  const [first, second] = ['first', 'second'].map((name) => (value) => heard.push(name + value));
  emitter.on('a', first).once('a', second).on('b', first).once('b', second).off('b', second);
  expect([emitter.emit('a', 1), emitter.emit('a', 2), emitter.emit('b', 3)]).toEqual([true, true, true]);
  expect(emitter.off('a', first).emit('a', 4)).toBe(false);
  expect(heard).toEqual(['first1', 'second1', 'first2', 'first3']);
});

test('a listener that is added during an event waits for the next, and one for once may emit again', () => {
  const [emitter, heard] = [new Emitter(), []];
  emitter.once('a', () => emitter.on('a', (value) => heard.push(value)).emit('a', 'inner'));
  emitter.emit('a', 'outer');
  expect(heard).toEqual(['inner']);
});

test('a listener must be a function', () =>
  expectError(() => new Emitter().on('a', undefined), 'INVALID_ARGUMENT', /not a listener/));
