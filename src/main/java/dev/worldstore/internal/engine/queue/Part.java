package dev.worldstore.internal.engine.queue;

/** A change as it is committed, alone or together with others. */
public record Part(Mutation mutation, long time, String actor) {}
