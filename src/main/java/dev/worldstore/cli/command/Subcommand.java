package dev.worldstore.cli.command;

import dev.worldstore.cli.output.TableFormat;
import dev.worldstore.cli.output.Terminal;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/**
 * What all commands share. Each is named in {@code Commands}. Its options may be of the types that
 * {@code OptionValues} reads.
 */
@Command(sortOptions = false, sortSynopsis = false, parameterListHeading = "%n")
public abstract class Subcommand {
  @Spec protected CommandSpec commandSpec;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = Integer.MAX_VALUE,
      description = "Show this help.")
  boolean helpRequested;

  private boolean failed;

  /**
   * Does the work. {@code BadInput}, the store's exceptions and I/O errors reach the user as a
   * sentence, with exit code 1.
   */
  protected abstract void run(Terminal terminal) throws IOException, InterruptedException;

  /** Runs the command, and returns whether it succeeded. */
  public boolean execute(Terminal terminal) throws IOException, InterruptedException {
    ParseResult given = commandSpec.commandLine().getParseResult();
    if (given.hasMatchedOption("--json")
        && given.<Object>matchedOptionValue("--format", "") instanceof TableFormat.Format format
        && format != TableFormat.Format.JSON) {
      throw wrongUsage("Give --json or another --format, not both");
    }
    run(terminal);
    return !failed;
  }

  /** Makes the exit code 1, for a command whose report is itself the bad news. */
  protected final void markFailed() {
    failed = true;
  }

  /** Returns the exception to throw for exit code 2. */
  public final ParameterException wrongUsage(String message) {
    return new ParameterException(commandSpec.commandLine(), message);
  }
}
