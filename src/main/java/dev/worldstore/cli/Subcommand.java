package dev.worldstore.cli;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/**
 * What all commands share. Each is named in {@link Commands}. Its options may be of the types that
 * {@link OptionValues} reads.
 */
@Command(sortOptions = false, sortSynopsis = false, parameterListHeading = "%n")
abstract class Subcommand {
  @Spec CommandSpec commandSpec;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = Integer.MAX_VALUE,
      description = "Show this help.")
  boolean helpRequested;

  private int exitCode = Main.DONE;

  /**
   * Does the work. {@link BadInput}, the store's exceptions and I/O errors reach the user as a
   * sentence, with exit code 1.
   */
  abstract void run(Terminal terminal) throws IOException, InterruptedException;

  final int execute(Terminal terminal) throws IOException, InterruptedException {
    ParseResult given = commandSpec.commandLine().getParseResult();
    if (given.hasMatchedOption("--json")
        && given.matchedOptionValue("--format", TableFormat.Format.JSON)
            != TableFormat.Format.JSON) {
      throw wrongUsage("Give --json or another --format, not both");
    }
    run(terminal);
    return exitCode;
  }

  /** Makes the exit code 1, for a command whose report is itself the bad news. */
  final void markFailed() {
    exitCode = Main.FAILED;
  }

  /** Returns the exception to throw for exit code 2. */
  final ParameterException wrongUsage(String message) {
    return new ParameterException(commandSpec.commandLine(), message);
  }
}
