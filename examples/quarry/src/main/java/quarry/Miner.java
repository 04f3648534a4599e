package quarry;

record Miner(int experience, Bag bag) {
  static final Miner NEW = new Miner(0, Bag.EMPTY);

  Miner afterDigging(String block) {
    return new Miner(experience + (block.equals("gold") ? 50 : 10), bag.plus(Bag.of(block)));
  }

  Miner carrying(Bag other) {
    return new Miner(experience, other);
  }

  String describe() {
    return "experience: " + experience + ", bag: " + bag.counts();
  }
}
