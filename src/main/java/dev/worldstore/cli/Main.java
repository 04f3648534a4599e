package dev.worldstore.cli;

import dev.worldstore.cli.command.Subcommand;
import dev.worldstore.cli.output.Terminal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code worldstore} program. */
@Command(
    name = "worldstore",
    description = "Looks into a game's saved worlds, and looks after them.",
    synopsisSubcommandLabel = "COMMAND",
    commandListHeading = "%nCommands:%n",
    footer = {
      "",
      "WORLD is a slot's folder, such as saves/my-world.",
      "'worldstore COMMAND --help' explains a command.",
      "Exit codes: 0 done, 1 failed, 2 wrong usage."
    },
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class)
public final class Main {
  private static final int DONE = 0;
  private static final int FAILED = 1;
  private static final int WRONG_USAGE = 2;

  private Main() {}

  /** Runs a command and exits. */
  public static void main(String[] args) {
    // Failures and warnings reach the user as sentences; the log is for debugging.
    setDefault("org.slf4j.simpleLogger.defaultLogLevel", Failures.DEBUG ? "debug" : "off");
    setDefault("java.awt.headless", "true");
    setDefault("picocli.converters.excludes", "java\\.sql\\..*");
    System.exit(run(Terminal.ofProcess(), args));
  }

  /** Runs a command in this process, and returns its exit code. */
  public static int run(Terminal terminal, String... args) {
    try {
      int exitCode = execute(terminal, args);
      terminal.flush();
      return exitCode;
    } catch (ParameterException e) {
      explainUsage(terminal, e);
      return WRONG_USAGE;
    } catch (Exception | OutOfMemoryError e) {
      try {
        terminal.flush();
      } catch (UncheckedIOException outputClosed) {
        e.addSuppressed(outputClosed);
      }
      Failures.explain(terminal, e);
      return FAILED;
    }
  }

  private static int execute(Terminal terminal, String[] args) throws Exception {
    StringWriter help = new StringWriter();
    CommandLine root = commandLine(args.length == 0 ? "" : args[0]).setOut(new PrintWriter(help));
    ParseResult parsed = root.parseArgs(args);
    if (CommandLine.printHelpIfRequested(parsed)) {
      terminal.print(help.toString());
      return DONE;
    }
    if (!parsed.hasSubcommand()) {
      root.getUsageMessage().lines().forEach(terminal::note);
      return WRONG_USAGE;
    }
    return ((Subcommand) parsed.subcommand().commandSpec().userObject()).execute(terminal)
        ? DONE
        : FAILED;
  }

  private static CommandLine commandLine(String firstArgument) {
    CommandLine root = new CommandLine(new Main());
    Commands.neededFor(firstArgument).forEach(root::addSubcommand);
    OptionValues.register(root);
    return root.setExpandAtFiles(false)
        .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF));
  }

  private static void explainUsage(Terminal terminal, ParameterException e) {
    CommandLine command = e.getCommandLine();
    String problem = e.getMessage();
    List<String> suggestions = List.of();
    if (e instanceof UnmatchedArgumentException unmatched) {
      suggestions = unmatched.getSuggestions();
      if (command.getParent() == null && !unmatched.isUnknownOption()) {
        problem = "Unknown command: '" + unmatched.getUnmatched().get(0) + "'";
      }
    }
    terminal.note("worldstore: " + problem);
    if (!suggestions.isEmpty()) {
      terminal.note("Did you mean " + suggestions.get(0) + "?");
    }
    command.getHelp().fullSynopsis().lines().forEach(terminal::note);
    terminal.note("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
  }

  private static void setDefault(String property, String value) {
    System.getProperties().putIfAbsent(property, value);
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"worldstore " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
