// Reads a Minecraft world and its export with PrismarineJS, and fails unless they are equal.
// Usage: node compare.js SOURCE EXPORT VERSION CHUNKS. Prismarine opens both for writing.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import nbt from 'prismarine-nbt'
import provider from 'prismarine-provider-anvil'

const [source, exported, version, chunks] = process.argv.slice(2)
const Anvil = provider.Anvil(version)
const { nbtChunkToPrismarineChunk } = provider.chunk(version)
const counts = { chunks: 0, blocks: 0, blockEntities: 0, entities: 0, files: 0 }

const list = folder => (fs.existsSync(folder) ? fs.readdirSync(folder) : [])

// A tag with its types, as text that does not depend on the order of keys.
const canonical = tag =>
  JSON.stringify(tag, (key, value) => {
    if (value?.constructor !== Object) return value
    return value.value?.length === 0 && value.type !== 'string' ? [] : Object.entries(value).sort()
  })

function sameEntries (expected, actual, keys, where) {
  const entries = chunk => {
    const tags = chunk?.value.Level?.value ?? chunk?.value ?? {}
    return keys.flatMap(key => tags[key]?.value.value ?? []).map(canonical).sort()
  }
  assert.deepEqual(entries(actual), entries(expected), where)
  return entries(expected).length
}

// Every 11th block, which meets each x, z and y. RoundTrip.java compares all blocks only for the zipped world.
function sameBlocks (expected, actual, where) {
  for (let i = 0; i < 256 * (expected.worldHeight ?? 256); i += 11, counts.blocks++) {
    const at = { x: i & 15, z: (i >> 4) & 15, y: (i >> 8) + (expected.minY ?? 0) }
    if (
      expected.getBlockStateId(at) !== actual.getBlockStateId(at) ||
      expected.getBiome(at) !== actual.getBiome(at)
    ) {
      assert.fail(`${where} differs at ${JSON.stringify(at)}`)
    }
  }
}

async function eachChunk (folder, world, visit) {
  const [theirs, ours] = [source, exported].map(root => new Anvil(`${root}/${folder}`))
  for (const file of list(`${world}/${folder}`)) {
    const [regionX, regionZ] = file.split('.').slice(1, 3).map(Number)
    for (let i = 0; i < 1024; i++) {
      const [x, z] = [regionX * 32 + (i & 31), regionZ * 32 + (i >> 5)]
      await visit(theirs, ours, x, z, `${folder}, chunk ${x},${z}`)
    }
  }
  await Promise.all([theirs.close(), ours.close()])
}

await eachChunk('region', exported, async (theirs, ours, x, z, where) => {
  const actual = await ours.loadRaw(x, z)
  if (!actual) return
  const expected = await theirs.loadRaw(x, z)
  counts.chunks++
  counts.blockEntities += sameEntries(expected, actual, ['block_entities', 'TileEntities'], where)
  counts.entities += sameEntries(expected, actual, ['Entities'], where)
  // Decoding is slow, so in a large world it is left to the hash in all but about 300 chunks.
  if (counts.chunks % Math.ceil(chunks / 300) !== 0) return
  // Minecraft's own sections of light alone are too much for Prismarine.
  const sections = expected.value.sections?.value
  if (sections) sections.value = sections.value.filter(section => section.block_states)
  sameBlocks(nbtChunkToPrismarineChunk(expected), nbtChunkToPrismarineChunk(actual), where)
})

await eachChunk('entities', source, async (theirs, ours, x, z, where) => {
  const [expected, actual] = [await theirs.loadRaw(x, z), await ours.loadRaw(x, z)]
  counts.entities += sameEntries(expected, actual, ['Entities'], where)
})

const players = list(`${source}/playerdata`).map(file => `playerdata/${file}`)
for (const file of ['level.dat', ...players].filter(file => fs.existsSync(`${source}/${file}`))) {
  const read = async root => canonical((await nbt.parse(fs.readFileSync(`${root}/${file}`))).parsed)
  assert.ok((await read(exported)) === (await read(source)), `${file} differs`)
  counts.files++
}

assert.equal(counts.chunks, Number(chunks))
console.log(`Prismarine reads the same from the export of ${version}:`, JSON.stringify(counts))
