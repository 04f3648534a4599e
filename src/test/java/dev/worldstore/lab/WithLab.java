package dev.worldstore.lab;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty folder of saves, and a lab that serves it. */
abstract class WithLab {
  @TempDir Path saves;
  RunningLab lab;

  @BeforeEach
  void start() {
    lab = new RunningLab(saves);
  }

  @AfterEach
  void stop() {
    lab.close();
  }
}
