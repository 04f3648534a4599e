package dev.worldstore.internal.journal;

import dev.worldstore.internal.model.Effect;
import dev.worldstore.internal.model.Mark;
import java.util.List;

/**
 * One change as the journal has it. Block ids are the stored ids of the world that it was read
 * from.
 *
 * @param mark the world after it
 */
public record Entry(Mark mark, ChangeLog.Stamp stamp, EditLog edits, List<Effect> effects) {}
