// Bots dig, build and rob a chest on the example server, which is killed under them and resets its arena.
import assert from 'node:assert/strict'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Vec3 } from 'vec3'
import { STOCK, breakChest, chestCount, hasChest, openChest, steal, stockChest } from './chest.js'
import { ask, flush, join, place, startServer, until } from './harness.js'

const KIT = 64
const KILLS = 2
const HOLE = new Vec3(1, 63, 1)
// Rows of places on the ground, for alice to the east of the spawn and for bob to the west.
const plot = side => Array.from({ length: KIT }, (_, i) => new Vec3(side * (3 + (i >> 3)), 64, (i & 7) - 4))
const PLOTS = { alice: plot(1), bob: plot(-1) }

const nameAt = (bot, at) => bot.blockAt(at)?.name
const count = (bot, item) => bot.inventory.items().reduce((sum, stack) => sum + (stack.name === item ? stack.count : 0), 0)
const built = (bot, owner = bot.username) => PLOTS[owner].filter(at => nameAt(bot, at) === 'oak_planks')
const free = bot => PLOTS[bot.username].filter(at => nameAt(bot, at) === 'air')
const onGround = bot => Object.values(bot.entities).map(entity => entity.name === 'item' && entity.getDroppedItem()).filter(Boolean)

/** /history flushes before it answers, so what it lists would survive a power cut. */
function saved (bot, at, edit) {
  return ask(bot, `/history ${at.x} ${at.y} ${at.z}`, new RegExp(` ${bot.username} at ${at.x} ${at.y} ${at.z}: ${edit}$`))
}

async function build (bot, blocks) {
  const places = free(bot).slice(0, blocks)
  places.forEach(at => place(bot, at))
  await until(`${bot.username} sees the blocks`, () => places.every(at => nameAt(bot, at) === 'oak_planks'))
  await saved(bot, places.at(-1), '.* -> minecraft:oak_planks')
}

async function digAndDrop (alice) {
  await alice.dig(alice.blockAt(HOLE))
  await until('the dug block is in the inventory', () => count(alice, 'grass_block') === 1)
  // Thrown south, past the reach of anyone at the spawn.
  await alice.look(Math.PI, 0.5, true)
  await alice.waitForTicks(2)
  await alice.tossStack(alice.inventory.items().find(stack => stack.name === 'grass_block'))
  await until('it lies on the ground', () => Object.values(alice.entities)
    .some(entity => entity.name === 'item' && entity.position.y < 64.01 && entity.position.z > 2))
}

/** All act at once, and the kill comes while blocks and items are still on their way to the disk. */
async function killWhileBusy (server, bots, thief) {
  const places = bots.map(bot => free(bot).slice(0, 12))
  for (let i = 0; i < 12; i++) {
    bots.forEach((bot, b) => place(bot, places[b][i]))
    if (i % 2 === 1) steal(thief)
    await sleep(15)
  }
  assert.equal(await server.stop('SIGKILL'), 'SIGKILL')
}

async function checkAfterRestart (bots, atLeast) {
  for (const bot of bots) {
    const placed = built(bot).length
    const held = count(bot, 'oak_planks')
    console.log(`  ${bot.username}: ${placed} placed + ${held} held`)
    assert.equal(placed + held, KIT, 'placed blocks and inventory add up')
    assert.ok(placed >= atLeast[bot.username], 'what was reported saved is there')
    assert.equal(nameAt(bot, HOLE), 'air')
    assert.equal(count(bot, 'grass_block'), 0)
  }
  await until('the dropped block is back', () => onGround(bots[0]).length > 0)
  assert.deepEqual(onGround(bots[0]).map(item => [item.name, item.count]), [['grass_block', 1]])
}

async function checkLoot (eve, atLeast) {
  const held = count(eve, 'oak_planks')
  await openChest(eve)
  console.log(`  eve: ${held - KIT} taken + ${chestCount(eve)} in the chest`)
  assert.equal(held + chestCount(eve), KIT + STOCK, 'chest and inventory add up')
  assert.ok(STOCK - chestCount(eve) >= atLeast, 'what was reported saved is there')
}

/** A match is played and reset, with a thief who was there at its start and one who came later. */
async function playArena (server, bob, eve) {
  await ask(bob, '/arena save', /^Saved the arena/)
  const before = built(bob).length
  const dave = await join(server, 'dave')
  await build(bob, 3)
  for (const thief of [dave, eve]) {
    await openChest(thief)
    steal(thief)
    await flush(thief)
  }
  breakChest(dave)
  await until('dave has the rest of the chest', () => count(dave, 'oak_planks') === KIT + STOCK - 1)

  await ask(bob, '/arena reset', /^Reset \d+ sections/)
  await until('all see the arena as it was', () =>
    [bob, eve, dave].every(bot => built(bot, 'bob').length === before && hasChest(bot)))
  await until('all hold what they held', () =>
    count(bob, 'oak_planks') === KIT - before && count(eve, 'oak_planks') === KIT && dave.inventory.items().length === 0)
  await checkLoot(eve, 0)
  console.log('/arena reset brought back the chest, the blocks and the inventories.')
}

async function play (world) {
  let server, alice, bob, eve
  const start = async () => {
    server = await startServer(world)
    ;[alice, bob, eve] = await Promise.all(['alice', 'bob', 'eve'].map(name => join(server, name)))
  }
  await start()
  assert.equal(nameAt(alice, HOLE), 'grass_block')
  await digAndDrop(alice)
  await stockChest(await join(server, 'carol'))
  await openChest(eve)

  for (let kill = 1; kill <= KILLS; kill++) {
    await Promise.all([build(alice, 4), build(bob, 4)])
    const atLeast = { alice: built(alice).length, bob: built(bob).length }
    steal(eve)
    await flush(eve)
    const taken = STOCK - chestCount(eve)
    assert.ok(taken >= kill)
    await killWhileBusy(server, [alice, bob], eve)
    await start()
    console.log(`After kill ${kill}:`)
    await checkAfterRestart([alice, bob], atLeast)
    await checkLoot(eve, taken)
  }

  const stolen = STOCK - chestCount(eve)
  await ask(bob, '/rollback eve force', new RegExp(`^Returned ${stolen} items`))
  await until('the open chest is full again', () => chestCount(eve) === STOCK)

  const alices = built(bob, 'alice').length
  const bobs = built(bob).length
  await ask(bob, '/rollback alice', new RegExp(`^Restored ${alices + 1} blocks`))
  const undone = bot => built(bot, 'alice').length === 0 && nameAt(bot, HOLE) === 'grass_block'
  await until('both see the rollback', () => undone(alice) && undone(bob))
  assert.equal(built(alice, 'bob').length, bobs)

  await playArena(server, bob, eve)
  await server.stop('SIGTERM')
  await start()
  assert.ok(undone(alice), 'the rollback is saved')
  assert.equal(count(eve, 'oak_planks'), KIT)
  assert.deepEqual((await join(server, 'dave')).inventory.items(), [], 'the reset is saved')
  await checkLoot(eve, 0)
  console.log(`/rollback returned the ${stolen} items that eve took.`)
  assert.equal(built(bob).length + count(bob, 'oak_planks'), KIT)
  await ask(bob, '/rollback rollback-bob 60', new RegExp(`^Restored ${alices + 1} blocks`))
  await until('the rollback is undone', () => built(bob, 'alice').length === alices && nameAt(bob, HOLE) === 'air')
  console.log(`/rollback took away alice's ${alices + 1} edits, left bob's ${bobs}, and was undone in turn.`)
  await server.stop('SIGTERM')
}

const saves = mkdtempSync(path.join(tmpdir(), 'worldstore-bot-'))
process.on('exit', () => rmSync(saves, { recursive: true, force: true, maxRetries: 5 }))
// The client's own waits, such as for digging, have no limit.
setTimeout(() => assert.fail('The game took more than 15 minutes'), 900_000)
await play(path.join(saves, 'world'))
process.exit(0)
