// A chest north of the spawn, with one plank in each of its first slots.
import { Vec3 } from 'vec3'
import { flush, place, until } from './harness.js'

export const STOCK = 24
const CHEST = new Vec3(0, 64, -3)
const SLOTS = 27
const FIRST_OF_HOTBAR = SLOTS + 27
const LEFT = { mode: 0, mouseButton: 0 }
const RIGHT = { mode: 0, mouseButton: 1 }
const SHIFT = { mode: 1, mouseButton: 0 }

/** The client predicts nothing, so its window shows only what the server has sent. */
function click (bot, slot, how) {
  bot._client.write('window_click', { windowId: bot.currentWindow.id, stateId: 0, slot, ...how, changedSlots: [] })
}

const contents = bot => bot.currentWindow.slots.slice(0, SLOTS)

export const chestCount = bot => contents(bot).reduce((sum, stack) => sum + (stack?.count ?? 0), 0)

export const hasChest = bot => bot.blockAt(CHEST)?.name === 'chest'

export async function openChest (bot) {
  place(bot, CHEST.offset(0, 1, 0))
  await until(`the chest opens for ${bot.username}`, () => bot.currentWindow)
  await flush(bot)
  bot.loot = contents(bot).flatMap((stack, slot) => stack ? [slot] : [])
}

export async function stockChest (bot) {
  bot.setQuickBarSlot(1)
  place(bot, CHEST)
  await until('the chest stands', () => hasChest(bot))
  await openChest(bot)
  click(bot, FIRST_OF_HOTBAR, LEFT)
  for (let slot = 0; slot < STOCK; slot++) click(bot, slot, RIGHT)
  click(bot, FIRST_OF_HOTBAR, LEFT)
  await until('the chest is stocked', () => chestCount(bot) === STOCK)
  await flush(bot)
}

/** Starts and finishes digging at once, which the server allows. */
export function breakChest (bot) {
  for (const status of [0, 2]) bot._client.write('block_dig', { status, location: CHEST, face: 1, sequence: 0 })
}

/** Takes the next plank from the open chest, without waiting for the answer. */
export function steal (bot) {
  click(bot, bot.loot.shift(), SHIFT)
}
