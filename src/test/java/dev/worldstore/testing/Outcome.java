package dev.worldstore.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** How a program ended, and what it wrote to standard output and standard error. */
public record Outcome(int exitCode, String out, String err) {
  /** Fails the test unless the exit code is 0. */
  public String successfulOutput() {
    assertThat(exitCode).as("exit code; standard error: %s", err).isZero();
    return out;
  }

  /** Fails the test unless the exit code is 0. */
  public List<String> successfulLines() {
    return successfulOutput().lines().toList();
  }

  /** Returns standard error, which must come with this exit code and without a stack trace. */
  public String refusal(int expectedExitCode) {
    assertThat(exitCode).as("exit code; output: %s%s", out, err).isEqualTo(expectedExitCode);
    assertThat(err).isNotBlank().doesNotContain("\tat ");
    return err;
  }
}
