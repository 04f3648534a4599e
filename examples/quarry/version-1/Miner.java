package quarry;

record Miner(int blocksDug, Bag bag) {
  static final Miner NEW = new Miner(0, Bag.EMPTY);

  Miner afterDigging(String block) {
    return new Miner(blocksDug + 1, bag.plus(Bag.of(block)));
  }

  Miner carrying(Bag other) {
    return new Miner(blocksDug, other);
  }

  String describe() {
    return "blocks dug: " + blocksDug + ", bag: " + bag.counts();
  }
}
