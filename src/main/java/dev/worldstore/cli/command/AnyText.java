package dev.worldstore.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Takes whatever follows the {@code =} of an option as its text. Otherwise nobody could roll back a
 * player named {@code -h}. After a space, such a word still means that the value was forgotten.
 */
public final class AnyText implements IParameterPreprocessor {
  @Override
  public boolean preprocess(
      Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> context) {
    boolean attached = "=".equals(context.get("separator"));
    if (words.isEmpty() || (!attached && isOption(command, words.peek()))) {
      return false;
    }
    // Plain values are set here too, because picocli would otherwise discard the earlier values
    // of a repeated option.
    String text = words.pop();
    if (option.isMultiValue()) {
      List<String> earlier = option.getValue();
      List<String> all = new ArrayList<>(earlier == null ? List.of() : earlier);
      all.add(text);
      option.setValue(all);
    } else {
      option.setValue(text);
    }
    return true;
  }

  private static boolean isOption(CommandSpec command, String word) {
    return word.equals("--") || command.optionsMap().containsKey(word.split("=", 2)[0]);
  }
}
