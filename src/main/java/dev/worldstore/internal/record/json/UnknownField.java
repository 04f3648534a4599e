package dev.worldstore.internal.record.json;

/** A stored field that its object's class does not have, with its value as it was stored. */
public record UnknownField(String name, String json) {}
